/** The parts around the boards: rounds, players, the tray and each era's header. */
import { button, capital, classes, html } from "../shell/dom.js";
import { cards as cardCount, say, sayNumber } from "../shell/say.js";
import { badge, colourOf, nameOf, seatOf } from "../shell/players.js";
import { cardIcon, coinIcon, pawnIcon, pickIcon, tileIcon } from "./pieces.js";

/** @import { Era, Price, View } from "./types.js" */

/**
 * What this view has picked up, and what its controls do.
 * @typedef {object} Controls
 * @property {string} tool a tile's name, a verb, or ""
 * @property {Set<number>} cards places in the mover's hand
 * @property {Set<number>} open places among the open cards
 * @property {boolean} idle whether nothing can be played here now
 * @property {(tool: string, byKey: boolean) => void} pickTool
 * @property {((subject: string) => void) | null} explain
 * @property {(place: number) => void} pickCard
 * @property {(place: number) => void} pickOpen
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

/** Pointing at a move's button tells what it would do. @param {Controls} controls @param {string} move */
function foretold(controls, move) {
  const point = (/** @type {string} */ text) => (/** @type {PointerEvent} */ event) => event.pointerType !== "touch" && !controls.idle && controls.foresee(text);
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

/** @param {View} view @param {Controls} controls */
export function seats(view, controls) {
  return view.coins.map((coins, seat) => {
    const name = nameOf(seat);
    const onTurn = name === view.turn;
    const [income, { explain }] = [say("income {n}", { n: view.income[seat] }), controls];
    const purse = html("strong", { class: "ts-stat kh-coins" }, coinIcon(), coinCount(coins));
    const cards = view.hands[seat].map((kind, place) => {
      const label = kind === "hidden" ? say("hidden card") : view.cardNames[kind];
      const about = { title: capital(label), "aria-label": label };
      if (!onTurn || controls.idle) return html("span", { role: "img", ...about }, cardIcon(kind));
      const state = { ...about, "aria-pressed": controls.cards.has(place) };
      return button(`card ${place}`, () => controls.pickCard(place), state, cardIcon(kind));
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
        html("div", { class: "kh-hand ts-hand" }, ...cards),
      ),
    );
  });
}

/**
 * One thing to pick up.
 * @param {Controls} controls @param {string} name @param {string} label @param {Node | string} content
 * @param {{side?: number, note?: Node | string, title?: string, dim?: boolean}} about
 */
export function tool(controls, name, label, content, { side = 2, note, title, dim } = {}) {
  const state = { "aria-pressed": controls.tool === name, disabled: controls.idle, title };
  return button(
    name,
    (event) => controls.pickTool(name, event.detail === 0),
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

/** @param {View} view @param {Controls} controls */
export function tray(view, controls) {
  /** @param {string} name */
  const unusable = (name) => !view.sites.some((sites) => sites.tile === name || sites.verb === name);
  const tiles = view.tiles.map(({ name, label, price, kind, side, stock }) => {
    const title = `${say("{side}×{side}, for {price}. {stock} in stock.", { side, price: priced(price, cardCount), stock })} ${price.note}`.trim();
    const note = stock ? tag(price, priced(price, cardCount)) : say("none left");
    return tool(controls, name, label, tileIcon(name, kind), { side, title, note, dim: unusable(name) });
  });
  const actions = view.actions.map(({ verb, label, help, picture, fee }) => {
    const note = fee ? tag(fee, `${cardCount(1)}, ${priced(fee, coinCount)}`) : cardCount(1);
    return tool(controls, verb, label, picture ? tileIcon(...picture) : pickIcon(), { title: help, note, dim: unusable(verb) });
  });
  return [...toolGroups(tiles, actions), html("div", { class: "kh-turn" }, ...turnButtons(view, controls, controls.idle))];
}

/** @param {View} view @param {Controls} controls @param {boolean} disabled */
function turnButtons(view, controls, disabled) {
  const hand = view.over ? [] : view.hands[seatOf(view.turn)];
  const picked = hand.filter((_, place) => controls.cards.has(place));
  const discards = view.keepCards ? picked : [];
  return [
    button(
      "exchange",
      () => controls.play(["exchange", ...picked].join(" ")),
      { disabled, class: classes(!view.mayExchange && "ts-dim") },
      `${picked.length ? say("Exchange {n}", { n: picked.length }) : say("Exchange all")} · `,
      tag(view.exchange, priced(view.exchange, coinCount)),
    ),
    button(
      "end",
      () => controls.play(discards.length ? `end discard ${discards.join(" ")}` : "end"),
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

/** @param {View} view @param {Era} era @param {Controls} controls */
export function eraFooter(view, era, controls) {
  if (!hasPawn(view, era)) {
    return [html("span", { class: "ts-quiet" }, view.over ? "" : say("{who} has no pawn here", { who: view.turn }))];
  }
  const journeys = view.journeys
    .filter(({ origin }) => origin === era.name)
    .map(({ era: destination, legal, price }) => {
      const [move, towards] = [`travel ${era.name} ${destination}`, view.eras.find(({ name }) => name === destination)?.towards];
      const fare = priced(price, coinCount);
      const state = { class: classes(!legal && "ts-dim"), disabled: controls.idle, title: price.note || undefined, "aria-label": `${towards}, ${fare}` };
      return button(move, () => controls.play(move), { ...state, ...foretold(controls, move) }, towards, coinIcon(), tag(price, `${price.most}`));
    });
  return [html("span", { role: "img", title: say("Travel"), "aria-label": say("Travel") }, pawnIcon(seatOf(view.turn))), ...journeys];
}

/** @param {View} view @param {Era} era */
function hasPawn(view, era) {
  return !view.over && view.pawns[seatOf(view.turn)].includes(era.name);
}
