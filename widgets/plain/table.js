/** The plain table, for any game that has none of its own: the parts, the moves, and the players. */
import { button, classes, fill, html } from "../shell/dom.js";
import { amount, choice } from "../shell/fields.js";
import { badge, colourOf, nameOf, showChanges } from "../shell/players.js";
import { say } from "../shell/say.js";
import { heap } from "./cards.js";
import { cards, chips, grid, token, written } from "./pieces.js";

/** @import { Frame, Mount, Shell } from "../shell/types.js" */
/** @import { Group, Part, Pile, Scene, Verb, View } from "./types.js" */

const MOST_DIMMED = 16; // of a verb with more moves, only the legal ones are shown

/** @param {any} values @param {number[]} place */
const entry = (values, place) => place.reduce((inner, i) => inner?.[i], values);

/** @param {any} values @param {number[]} place @param {unknown} value @returns {any} */
const replaced = (values, [first, ...rest], value) =>
  first === undefined ? value : values.map((/** @type {any} */ old, /** @type {number} */ i) => (i === first ? replaced(old, rest, value) : old));

/** The sandbox's field for one entry. @param {Scene["set"]} set @param {View} view @param {Part} part @param {number[]} place @param {string} name */
function field(set, view, part, place, name) {
  const [key, value] = [[part.name, ...place].join(" "), entry(view[part.name], place)];
  const change = (/** @type {unknown} */ to) => set(part.name, place, to);
  if (!part.words) return amount(key, name, value, part.limits, change);
  return choice(key, name, ["", ...view.plain.labels[part.words]].map((word) => [word, word || "–"]), value, change);
}

/** Outside the sandbox, a part that counts cards is shown as a pile. @param {Scene} scene @param {Group[]} groups */
const shownAsParts = ({ editing }, groups) =>
  groups.map((group) => ({ ...group, parts: group.parts.filter((part) => editing || !part.isCards) })).filter((group) => group.parts.length);

/** @param {Scene} scene @param {number | null} seat */
const pilesOf = ({ view, editing }, seat) => view.plain.piles.filter((pile) => pile.seat === seat && !(editing && pile.size === null));

/** The piles to choose from, which lie on the table: the mover's, or else those of a seat that is shown. @param {Scene} scene */
function inFront(scene) {
  const { turn, score } = scene.view;
  const seats = score.map((_, seat) => seat).sort((one, other) => Number(nameOf(other) === turn) - Number(nameOf(one) === turn));
  const own = seats.map((seat) => pilesOf(scene, seat).filter((pile) => pile.verbs.length));
  return (turn && !scene.editing && own.find((piles) => piles.every((pile) => pile.cards))) || [];
}

/** @param {Scene} scene @param {Pile[]} piles */
const heaps = (scene, piles) => piles.length > 0 && html("div", { class: "pl-piles" }, ...piles.map((pile) => heap(scene, pile)));

/** Those piles, and beside them what their owner has to pay with. @param {Scene} scene */
function reach(scene) {
  const piles = inFront(scene);
  const seat = piles[0]?.seat ?? null;
  if (seat === null) return false;
  const tokens = scene.view.plain.seats.filter((group) => !group.axes.length).flatMap((group) => possessions(scene, group, seat));
  return html("div", { class: "pl-piles pl-reach" }, ...piles.map((pile) => heap(scene, pile, badge(nameOf(seat)))), ...tokens);
}

/** The shared parts. Verbs that are offered on them are taken out of `verbs`. @param {Scene} scene @param {Set<Verb>} verbs */
function shared(scene, verbs) {
  return shownAsParts(scene, scene.view.plain.table).map((group) => {
    if (!group.axes.length) return html("div", { class: "pl-tokens" }, ...group.parts.map((part) => token(scene, part, [])));
    const fitting = [...verbs].filter((verb) => `${verb.axes}` === `${group.axes}`);
    const offered = group.axes.length === 1 ? fitting : fitting.slice(0, 1);
    for (const verb of offered) verbs.delete(verb);
    return group.axes.length === 1 ? cards(scene, group, offered) : grid(scene, group, [], offered[0]);
  });
}

/** @param {Scene} scene @param {Verb} verb */
function verbButtons({ view, control, offered }, { title, help, axes, moves }) {
  if (!axes.length) return control(moves[0], { title: help }, title);
  const { faces, labels, piles, verbs } = view.plain;
  const legal = new Set(view.plain.legal);
  const isOnCards = piles.some((pile) => pile.verbs.some((number) => verbs[number].moves === moves));
  /** A move's choices, with each card by its name. @param {number} place */
  const named = (place) =>
    axes.reduceRight((words, axis) => {
      const entry = place % labels[axis].length;
      place = Math.floor(place / labels[axis].length);
      return `${faces[axis]?.[entry].name ?? labels[axis][entry]} ${words}`.trim();
    }, "");
  const options = moves.flatMap((move, place) =>
    !offered.has(move) && (legal.has(move) || (moves.length <= MOST_DIMMED && !isOnCards)) ? control(move, { title: help, "aria-label": move }, named(place)) : [],
  );
  return options.length > 0 && html("div", { class: "pl-verb" }, html("strong", {}, title), ...options);
}

/** @param {Scene} scene @param {Group} group @param {number} seat */
function possessions(scene, group, seat) {
  const open = group.parts.filter((part) => scene.view[part.name][seat] !== null);
  const covered = group.parts.filter((part) => !open.includes(part)).map((part) => html("div", { class: "ts-quiet" }, `${part.title} (${say("hidden")})`));
  if (!open.length) return covered;
  if (group.axes.length === 2) return [grid(scene, { ...group, parts: open }, [seat]), ...covered];
  if (group.axes.length === 1) return [...open.map((part) => chips(scene, group.axes[0], part, seat)), ...covered];
  return [html("div", { class: "pl-tokens" }, ...open.map((part) => token(scene, part, [seat]))), ...covered];
}

/** @param {Scene} scene @param {number} seat @param {(() => void) | false} explain */
function place(scene, seat, explain) {
  const { view } = scene;
  const [name, score] = [nameOf(seat), view.plain.scores[seat]];
  const active = view.over ? view.winners.includes(name) : view.turn === name;
  return html(
    "div",
    { class: classes("ts-seat pl-seat", active && "ts-active"), style: `--seat: ${colourOf(seat)}`, "data-seat": name },
    html(
      "div",
      { class: "ts-row pl-standing" },
      badge(name),
      explain ? button(`score ${name}`, explain, { class: "ts-link pl-score" }, score) : html("span", { class: "pl-score" }, score),
      html("span", { class: "ts-change" }),
      view.plain.chosen[seat] && html("span", { class: "pl-chosen" }, say("has chosen")),
    ),
    ...shownAsParts(scene, view.plain.seats).flatMap((group) => possessions(scene, group, seat)),
    heaps(scene, pilesOf(scene, seat).filter((pile) => !inFront(scene).includes(pile))),
  );
}

/** @type {Mount} */
export function mount(shell) {
  /** @type {View | null} the position before the last move, if that is to be pointed out */
  let before = null;
  /** @type {View | null} */
  let shown = null;
  let considered = "";
  const [table, moves, players] = ["pl-table", "pl-moves", "ts-seats pl-seats"].map((name) => html("div", { class: name }));
  shell.above.append(table, moves);
  shell.below.append(players);

  /** @param {string} move */
  const consider = (move) => shell.foresee((considered = move));

  /** @param {Frame} frame @returns {Scene} */
  function sceneOf(frame) {
    /** @type {View} */
    const view = frame.view;
    const legal = new Set(view.plain.legal);
    const watching = Boolean(frame.replay || frame.sandbox);
    const idle = watching || frame.idle || Boolean(frame.botTurn);
    const offered = new Set();
    /** @type {Scene["set"]} */
    const set = (part, at, to) => shell.send({ type: "set", setup: { [part]: replaced(view[part], at, to) } });
    return {
      view,
      set,
      offered,
      isInReach: ({ seat }) => !frame.sandbox && !view.over && (seat === null || nameOf(seat) === view.turn),
      editing: Boolean(frame.sandbox),
      at: (part, at) => entry(view[part.name], at),
      value(part, at, name) {
        if (frame.sandbox) return field(set, view, part, at, name);
        const [now, was] = [view, before ?? view].map((each) => entry(each[part.name], at));
        return html("span", { class: classes("pl-value", was !== undefined && was !== null && was !== now && "pl-new") }, written(view, part, now));
      },
      control(move, look, ...content) {
        offered.add(move);
        if (watching) return html("div", { class: look.class, hidden: !look.class }, ...content);
        // A finger cannot hover, so its first tap shows what the move would do.
        const play = () => idle || (shell.byTouch() && considered !== move && legal.has(move) ? consider(move) : shell.play(move));
        const [point, leave] = [move, ""].map((each) => () => idle || shell.byTouch() || consider(each));
        const tone = classes(look.class, legal.has(move) && !idle ? "pl-legal" : "ts-dim");
        return button(move, play, { ...look, class: tone, onpointerenter: point, onfocus: point, onpointerleave: leave, onblur: leave }, ...content);
      },
    };
  }

  return {
    cancel: () => consider(""),
    label: (option) => [option],
    whyText: () => say("Click a score to see where it comes from."),
    draw(frame, animate) {
      [before, shown] = [animate ? shown : frame.view === shown ? before : null, frame.view];
      considered = "";
      const scene = sceneOf(frame);
      const { plain, round, turn, score } = scene.view;
      const verbs = new Set(frame.sandbox ? [] : plain.verbs);
      const explains = !frame.replay && !frame.sandbox && frame.may.includes("explain");
      fill(shell.progress, say("Round {n}", { n: round }));
      fill(table, heaps(scene, pilesOf(scene, null)), ...shared(scene, verbs), reach(scene));
      const skip = plain.legal.includes(plain.skip) && scene.control(plain.skip, {}, say("Skip the turn"));
      fill(moves, ...(frame.replay || frame.sandbox ? [] : [...[...verbs].map((verb) => verbButtons(scene, verb)), skip]));
      fill(players, ...score.map((_, seat) => place(scene, seat, explains && (() => shell.send({ type: "explain", subject: `score ${nameOf(seat)}` })))));
      shell.hint(frame.sandbox ? say("Change any number or word on the table.") : say("{who}: choose a move. Point at one to see what it would do.", { who: turn }));
    },
    foresee(foresight) {
      showChanges(players, foresight);
      for (const each of shell.above.querySelectorAll("button")) each.classList.toggle("pl-meant", each.dataset.key === foresight?.move);
    },
    summary: ({ steps }) => [steps.map((step) => step.text).join(" ")],
  };
}
