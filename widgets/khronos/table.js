/** The Khronos table: three eras, with the players and the tray above them. */
import { capital, fill, html } from "../shell/dom.js";
import { badge, nameOf, seatOf, showChanges } from "../shell/players.js";
import { called, cards as cardCount, say } from "../shell/say.js";
import { advice, buildingOn, cursor, marks, moveAt, sitesOf } from "./aim.js";
import { cellName, offered } from "./cells.js";
import { Coach } from "./coach.js";
import { EraBoard } from "./era.js";
import { openCardFields, openCards, swapFor } from "./holdem.js";
import { faulty, ghosts, linesOf, spotlight } from "./overlays.js";
import { eraFooter, eraHeader, rounds, seats, tray } from "./panels.js";
import { cardIcon } from "./pieces.js";
import { Sandbox } from "./sandbox.js";
import { Zoom } from "./zoom.js";

/** @import { Frame, Mount } from "../shell/types.js" */
/** @import { Cell, EraName, Kind, View } from "./types.js" */

/** @type {EraName[]} */
const ERAS = ["might", "faith", "reason"];
const SECONDS_PER_ERA = 0.6;

/** @type {Mount} */
export function mount(shell) {
  /** @type {Frame} */
  let frame;
  /** @type {View} */
  let view;
  /** @type {{era: number, cell: Cell} | null} */
  let pointer = null;
  /** @type {Cell} where the keyboard goes on from */
  let lastCell = [0, 0];
  const sandbox = new Sandbox(shell.send, drawControls);
  const coach = new Coach(shell);

  /** @type {import("./panels.js").Controls} */
  const controls = {
    tool: "",
    cards: new Set(),
    open: new Set(),
    idle: false,
    explain: null,
    play: shell.play,
    foresee: shell.foresee,
    pickTool(tool, byKey) {
      controls.tool = controls.tool === tool ? "" : tool;
      putCardsDown();
      pointer = null;
      drawControls();
      if (byKey && controls.tool) enterBoard();
    },
    pickCard(place) {
      if (!controls.cards.delete(place)) controls.cards.add(place);
      controls.tool = "";
      drawControls();
      const taken = view.open_cards?.find((_, each) => controls.open.has(each));
      if (taken && controls.cards.size === controls.open.size) swap(taken);
    },
    pickOpen(place) {
      const cards = view.open_cards ?? [];
      if (controls.cards.size && !controls.open.size) return swap(cards[place]);
      if ([...controls.open].some((each) => cards[each] !== cards[place])) controls.open.clear();
      if (!controls.open.delete(place)) controls.open.add(place);
      controls.cards.clear();
      controls.tool = "";
      drawControls();
    },
  };

  /** @param {Kind} kind */
  const swap = (kind) => shell.play(swapFor(view, controls, kind));

  function putCardsDown() {
    controls.cards.clear();
    controls.open.clear();
  }

  const boards = ERAS.map((name, era) => {
    return new EraBoard(name, {
      hover: (cell, pressed) => hover(era, cell, pressed),
      click: (cell) => click(era, cell),
      walk: (step) => walk(era, step),
    });
  });
  const players = html("div", { class: "ts-seats" });
  const tools = html("div", { class: "kh-tray" });
  shell.above.append(players, tools);
  const eras = html("div", { class: "kh-eras" }, ...boards.map((board) => board.element));
  const zoom = new Zoom(eras, boards);
  shell.below.append(eras);

  /** @param {number} era @param {Cell | null} cell */
  const pointsAt = (era, cell) => pointer?.era === era && `${pointer.cell}` === `${cell}`;

  /** @param {number} era @param {Cell | null} cell */
  function hover(era, cell, pressed = false) {
    if (pointsAt(era, cell)) return;
    if (pressed && cell && pointer && controls.tool.startsWith("paint ")) {
      for (const each of [pointer.cell, cell]) shell.send(sandbox.request(view, controls.tool, view.eras[era], each));
    }
    pointer = cell && { era, cell };
    lastCell = cell ?? lastCell;
    drawCursor();
  }

  /** @param {number} era @param {Cell} step */
  function walk(era, [dx, dy]) {
    const within = (/** @type {number} */ n, /** @type {number} */ size) => Math.max(0, Math.min(n, size - 1));
    /** @type {Cell} */
    const cell = [within(lastCell[0] + dx, view.columns.length), within(lastCell[1] + dy, view.map.length)];
    hover(era, cell);
    boards[era].reveal();
    const building = buildingOn(view.eras[era], cell);
    const terrain = { f: say("Forest"), m: say("Mountain"), "~": say("River") }[view.map[cell[1]][cell[0]]];
    const there = building ? [building.label, ...building.cubes.map(nameOf).map(called)] : [terrain ?? say("Plain")];
    shell.announce([cellName(view, cell), ...there].join(", "));
    return cell;
  }

  /** A tool that is picked by keyboard takes the focus along, to the nearest cell where it may go. */
  function enterBoard() {
    const sites = sitesOf(view, controls.tool)[0];
    const era = sites ? ERAS.indexOf(sites.era) : 0;
    const distance = (/** @type {Cell} */ [x, y]) => Math.hypot(x - lastCell[0], y - lastCell[1]);
    if (sites) lastCell = offered(view, sites).sort((a, b) => distance(a) - distance(b))[0];
    boards[era].picture.focus();
    walk(era, [0, 0]);
  }

  /** @param {number} era @param {Cell} cell */
  function click(era, cell) {
    const move = moveAt(view, controls.tool, view.eras[era], cell);
    const firstTap = shell.byTouch() && !pointsAt(era, cell);
    hover(era, cell);
    if (frame.sandbox) {
      if (controls.tool) shell.send(sandbox.request(view, controls.tool, view.eras[era], cell));
    } else if (move && !frame.idle && !frame.replay) {
      if (!firstTap) shell.play(move);
    } else if (controls.tool) {
      shell.hint(say("That can be done only in Reason."));
    } else if (buildingOn(view.eras[era], cell)) {
      controls.explain?.(`${ERAS[era]} ${cellName(view, cell)}`);
    } else {
      drawOverlays(() => []);
      shell.hint(say("Pick a tile or an action above first, then click a cell."));
    }
  }

  /** @param {(era: number) => Node[]} overlay */
  function drawOverlays(overlay) {
    boards.forEach((board, era) => fill(board.overlay, ...overlay(era)));
  }

  function drawCursor() {
    const at = pointer;
    boards.forEach((board, era) => {
      const anywhere = Boolean(frame.sandbox);
      fill(board.cursor, ...(at ? cursor(view, controls.tool, view.eras[at.era], at.cell, at.era === era, anywhere) : []));
    });
    if (frame.sandbox || frame.replay || frame.idle) return;
    shell.foresee(at ? moveAt(view, controls.tool, view.eras[at.era], at.cell) : "");
  }

  function drawControls() {
    const faults = frame.sandbox?.faults;
    const open = faults ? openCardFields(view, (setup) => shell.send({ type: "set", setup })) : openCards(view, controls);
    fill(players, ...(faults ? sandbox.seats(view, frame.counterTitles) : seats(view, controls)), open);
    fill(tools, ...(faults ? sandbox.tray(view, controls, frame.players) : tray(view, controls)));
    tools.hidden = Boolean(frame.replay);
    boards.forEach((board, era) => {
      const { under, over } = marks(view, faults ? "" : controls.tool, view.eras[era]);
      fill(board.veil, ...under);
      fill(board.marks, ...over);
      fill(board.caption);
    });
    drawOverlays((era) => faulty(view.eras[era], faults ?? []));
    drawCursor();
    const inSandbox = say("Pick a player and a tile or a tool, then click any board. Nothing costs anything here.");
    const twice = controls.tool && shell.byTouch() ? ` ${say("Tap once to see what happens, and again to play.")}` : "";
    const swapping = controls.open.size > 0 && say("Now pick {cards} of your hand to lay open.", { cards: cardCount(controls.open.size) });
    shell.hint(faults ? inSandbox : swapping || advice(view, controls.tool, controls.cards.size) + twice);
    coach.draw(frame, controls.tool);
  }

  function cancel() {
    controls.tool = "";
    putCardsDown();
    drawControls();
  }

  return {
    cancel,
    draw(next, animate) {
      // What was picked up stays in hand for as long as it means the same.
      const keeps = next.sandbox ? frame?.sandbox : !next.idle && !frame?.sandbox && next.since === frame?.since;
      [frame, view] = [next, next.view];
      if (shell.byTouch() || pointer?.cell.some((n, axis) => n >= [view.columns, view.map][axis].length)) pointer = null;
      sandbox.seat %= view.coins.length;
      controls.idle = !frame.sandbox && Boolean(view.over || view.question || frame.replay || frame.idle);
      controls.explain = frame.replay ? null : (subject) => shell.send({ type: "explain", subject });
      const onBoards = frame.steps.filter((step) => step.facts.cell);
      const origin = ERAS.findIndex((name) => onBoards.some((step) => step.facts.era === name));
      fill(shell.progress, ...rounds(view));
      boards.forEach((board, i) => {
        const era = view.eras[i];
        const here = onBoards.filter((step) => step.facts.era === era.name);
        board.draw(view, era, here, animate ? (i - origin) * SECONDS_PER_ERA : null);
        fill(board.header, ...eraHeader(view, era), ...zoom.buttons(board));
        fill(board.footer, ...eraFooter(view, era, controls));
        board.footer.hidden = Boolean(frame.sandbox || frame.replay || view.over);
      });
      if (keeps) drawControls();
      else cancel();
    },
    foresee(foresight) {
      drawOverlays((era) => (frame.sandbox ? faulty(view.eras[era], frame.sandbox.faults) : ghosts(view, era, foresight)));
      showChanges(players, foresight);
      for (const { name, caption } of boards) fill(caption, linesOf(foresight).find((line) => line.era === name)?.text);
      const meant = foresight?.move.replace(/^(exchange|end) .*/, "$1");
      const taken = view.open_cards?.findIndex((kind) => meant?.startsWith(`swap ${kind} `));
      for (const control of [tools, eras, players].flatMap((part) => [...part.querySelectorAll("button")])) {
        control.classList.toggle("kh-meant", [meant, `open ${taken}`].includes(control.dataset.key));
      }
    },
    summary(foresight) {
      // Stacked boards may be a screen apart, so the message tells of them all.
      const stacked = boards[0].element.offsetTop !== boards[1].element.offsetTop;
      return linesOf(foresight).flatMap((line) => (line.era && !stacked ? [] : [line.text]));
    },
    adopt(move) {
      const [verb, ...words] = move.split(" ");
      const hand = view.hands[seatOf(view.turn)];
      controls.tool = verb === "build" || verb === "upgrade" ? words[1] : view.sites.some((sites) => sites.verb === verb) ? verb : "";
      putCardsDown();
      for (const kind of { exchange: words, end: words.slice(1), swap: words.slice(2) }[verb] ?? []) {
        controls.cards.add(hand.findIndex((card, place) => card === kind && !controls.cards.has(place)));
      }
      drawControls();
    },
    whyText: () => say("Click a building, or a player's coins or income, to learn why."),
    explain: (steps) => drawOverlays((era) => spotlight(view, view.eras[era], steps)),
    label(option) {
      const [verb, word] = option.split(" ");
      const kind = /** @type {Kind} */ (word);
      if (verb === "pay") return [cardIcon(kind), capital(view.cardNames[kind])];
      return [verb === "evict" ? badge(word) : word];
    },
  };
}
