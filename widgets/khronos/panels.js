/** The parts around the boards: rounds, players, the tray and each era's header. */
import { button, capital, classes, html } from "../shell/dom.js";
import { cards as cardCount, say, sayNumber } from "../shell/say.js";
import { badge, colourOf, nameOf, seatOf } from "../shell/players.js";
import { cardIcon, coinIcon, pawnIcon, pickIcon, tileIcon } from "./pieces.js";

/** @import { Era, Price, View } from "./types.js" */

/**
 * What this view has picked up, and what its controls do.
 * @typedef {object} Hands
 * @property {string} tool a tile's name, a verb, or ""
 * @property {Set<number>} cards places in the mover's hand
 * @property {boolean} idle whether nothing can be played here now
 * @property {(tool: string, byKey: boolean) => void} pickTool
 * @property {((subject: string) => void) | null} explain
 * @property {(place: number) => void} pickCard
 * @property {(move: string) => void} play
 * @property {(move: string) => void} foresee
 */

const MOST_PIPS = 14;

/** @param {number} n */
const coinCount = (n) => sayNumber("{n} coin", "{n} coins", n);

/** One amount, or "1–2 cards". @param {Price} price @param {(n: number) => string} count */
const priced = ({ least, most }, count) => (least === most ? count(most) : `${least}–${count(most)}`);

/** A price that a house rule has changed stands out, and its title says which. @param {Price} price @param {string} text */
const tag = ({ note }, text) => html("span", { class: classes(note && "kh-ruled"), title: note || undefined }, text);

/** Pointing at a move's button tells what it would do. @param {Hands} hands @param {string} move */
function foretold(hands, move) {
  const point = (/** @type {string} */ text) => (/** @type {PointerEvent} */ event) => event.pointerType !== "touch" && !hands.idle && hands.foresee(text);
  return { onpointermove: point(move), onpointerleave: point("") };
}

/** @param {View} view */
export function rounds({ round, rounds, incomeRounds }) {
  const label = html("span", { class: "kh-round" }, say("Round {round} of {rounds}", { round, rounds }));
  if (rounds > MOST_PIPS) {
    const next = incomeRounds.find((number) => number >= round);
    return [label, next && html("span", { class: "ts-quiet" }, say("income in round {next}", { next }))];
  }
  const pips = Array.from({ length: rounds }, (_, i) => {
    const pays = incomeRounds.includes(i + 1);
    const look = classes("kh-pip", pays && "kh-pays", i + 1 === round && "kh-now");
    return html("span", { class: look, title: pays && say("Income is paid in this round") }, i + 1);
  });
  return [label, ...pips];
}

/** @param {View} view @param {Hands} hands */
export function seats(view, hands) {
  return view.coins.map((coins, seat) => {
    const name = nameOf(seat);
    const onTurn = name === view.turn;
    const [income, { explain }] = [say("income {n}", { n: view.income[seat] }), hands];
    const purse = html("strong", { class: "ts-stat kh-coins" }, coinIcon(), coinCount(coins));
    const cards = view.hands[seat].map((kind, place) => {
      const label = kind === "hidden" ? say("hidden card") : view.cardNames[kind];
      const about = { title: capital(label), "aria-label": label };
      if (!onTurn || hands.idle) return html("span", { role: "img", ...about }, cardIcon(kind));
      const state = { ...about, "aria-pressed": hands.cards.has(place) };
      return button(`card ${place}`, () => hands.pickCard(place), state, cardIcon(kind));
    });
    return html(
      "div",
      {
        class: classes("ts-seat", (onTurn || view.winners.includes(name)) && "ts-active"),
        style: `--seat: ${colourOf(seat)}`,
        "data-seat": name,
      },
      html(
        "div",
        { class: "kh-seat" },
        html(
          "div",
          {},
          html(
            "div",
            { class: "ts-row" },
            badge(name),
            explain ? button(`coins ${name}`, () => explain(`coins ${name}`), { class: "ts-link", title: say("Click to see where they came from.") }, purse) : purse,
          ),
          html(
            "div",
            { class: "ts-row ts-quiet" },
            explain
              ? button(`income ${name}`, () => explain(`income ${name}`), { class: "ts-link", title: say("If income were paid now. Click for the sum.") }, income)
              : income,
            html("span", { class: "kh-gain" }, html("span", { class: "ts-change" })),
            html("span", {}, "·"),
            html("span", {}, sayNumber("{n} cube", "{n} cubes", view.supply[seat])),
          ),
        ),
        html("div", { class: "kh-hand" }, ...cards),
      ),
    );
  });
}

/**
 * One thing to pick up.
 * @param {Hands} hands @param {string} name @param {string} label @param {Node | string} content
 * @param {{side?: number, note?: Node | string, title?: string, dim?: boolean}} about
 */
export function tool(hands, name, label, content, { side = 2, note, title, dim } = {}) {
  const state = { "aria-pressed": hands.tool === name, disabled: hands.idle, title };
  return button(
    name,
    (event) => hands.pickTool(name, event.detail === 0),
    { class: classes("kh-tool", dim && "ts-dim"), ...state },
    html("span", { class: "kh-picture", style: `--side: ${side}`, "aria-hidden": true }, content),
    html("span", {}, label),
    note && html("small", {}, note),
  );
}

/** @param {Node[]} tiles @param {Node[][]} others */
export function toolGroups(tiles, ...others) {
  const groups = [tiles.slice(0, 3), tiles.slice(3, 6), tiles.slice(6), ...others];
  return groups.map((tools) => html("div", { class: "kh-tools" }, ...tools));
}

/** @param {View} view @param {Hands} hands */
export function tray(view, hands) {
  /** @param {string} name */
  const unusable = (name) => !view.sites.some((sites) => sites.tile === name || sites.verb === name);
  const tiles = view.tiles.map(({ name, label, price, kind, side, stock }) => {
    const title = `${say("{side}×{side}, for {price}. {stock} in stock.", { side, price: priced(price, cardCount), stock })} ${price.note}`.trim();
    const note = stock ? tag(price, priced(price, cardCount)) : say("none left");
    return tool(hands, name, label, tileIcon(name, kind), { side, title, note, dim: unusable(name) });
  });
  /** @param {string} name @param {string} label @param {Node | string} picture @param {string} title @param {Node | string} note */
  const action = (name, label, picture, title, note = cardCount(1)) =>
    tool(hands, name, label, picture, { title, note, dim: unusable(name) });
  const fee = tag(view.demolition, `${cardCount(1)}, ${priced(view.demolition, coinCount)}`);
  const actions = [
    action("demolish", say("Demolish"), pickIcon(), say("Remove a 1×1 building in Might or Faith"), fee),
    action("populate", say("Populate"), tileIcon("town", "civil"), say("Put a cube on a civil building in Reason")),
    action("restore", say("Restore"), tileIcon("keep", "military", true), say("Put a cube on a ruin in Reason")),
  ];
  return [...toolGroups(tiles, actions), html("div", { class: "kh-turn" }, ...turnButtons(view, hands, hands.idle))];
}

/** @param {View} view @param {Hands} hands @param {boolean} disabled */
function turnButtons(view, hands, disabled) {
  const hand = view.over ? [] : view.hands[seatOf(view.turn)];
  const picked = hand.filter((_, place) => hands.cards.has(place));
  const discards = view.keepCards ? picked : [];
  return [
    button(
      "exchange",
      () => hands.play(["exchange", ...picked].join(" ")),
      { disabled, class: classes(!view.mayExchange && "ts-dim") },
      `${picked.length ? say("Exchange {n}", { n: picked.length }) : say("Exchange all")} · `,
      tag(view.exchange, priced(view.exchange, coinCount)),
    ),
    button(
      "end",
      () => hands.play(discards.length ? `end discard ${discards.join(" ")}` : "end"),
      { disabled, class: "ts-main" },
      discards.length ? say("Discard {n}, end turn", { n: discards.length }) : say("End turn"),
    ),
  ];
}

/** @param {View} view @param {Era} era */
export function eraHeader(view, era) {
  const pawns = view.pawns.flatMap((eras, seat) =>
    eras
      .filter((name) => name === era.name)
      .map(() => html("span", { role: "img", "aria-label": say("{who}'s pawn", { who: nameOf(seat) }) }, pawnIcon(seat))),
  );
  return [
    html("strong", {}, era.label),
    html("span", { class: "kh-pawns" }, ...pawns),
    html("span", { class: "kh-left" }, hasPawn(view, era) && sayNumber("{n} card left", "{n} cards left", era.cardsLeft)),
  ];
}

/** @param {View} view @param {Era} era @param {Hands} hands */
export function eraFooter(view, era, hands) {
  if (!hasPawn(view, era)) {
    return [html("span", { class: "ts-quiet" }, view.over ? "" : say("{who} has no pawn here", { who: view.turn }))];
  }
  const journeys = view.journeys
    .filter(({ origin }) => origin === era.name)
    .map(({ era: destination, legal, price }) => {
      const [move, towards] = [`travel ${era.name} ${destination}`, view.eras.find(({ name }) => name === destination)?.towards];
      const fare = priced(price, coinCount);
      const state = { class: classes(!legal && "ts-dim"), disabled: hands.idle, title: price.note || undefined, "aria-label": `${towards}, ${fare}` };
      return button(move, () => hands.play(move), { ...state, ...foretold(hands, move) }, towards, coinIcon(), tag(price, `${price.most}`));
    });
  return [html("span", { role: "img", title: say("Travel"), "aria-label": say("Travel") }, pawnIcon(seatOf(view.turn))), ...journeys];
}

/** @param {View} view @param {Era} era */
function hasPawn(view, era) {
  return !view.over && view.pawns[seatOf(view.turn)].includes(era.name);
}
