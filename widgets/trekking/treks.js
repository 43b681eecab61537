/** All treks on one time axis. Python says where each year lies on it. */
import { classes, fill, html } from "../shell/dom.js";
import { badge, colourOf, nameOf, seatOf } from "../shell/players.js";
import { cards as cardCount, say } from "../shell/say.js";
import { emblemIcon } from "./emblems.js";
import { points, signed, tint } from "./pieces.js";

/** @import { Card, Trek, View } from "./types.js" */

const LETTER = 6.8; // px, about, in a year's label
const STOP = 21; // px between two emblems, which may overlap a little

/** @param {number} place */
const at = (place) => `left: ${place * 100}%`;

/** An ancestor has no year, so it stands just after the card that it follows. @param {Card[]} cards @param {number} gap */
function placesOf(cards, gap) {
  let last = (cards.find((card) => card.place !== null)?.place ?? 0) - gap;
  const next = (/** @type {number} */ i) => cards.slice(i).find((card) => card.place !== null && card.place >= last)?.place ?? Infinity;
  return cards.map((card, i) => (last = card.place ?? Math.min(last + gap, next(i))));
}

/**
 * Which labels have room, if later ones come first.
 * @param {{place: number, label: string}[]} marks @param {number} width of the axis
 */
function legible(marks, width) {
  /** @type {typeof marks} */
  const kept = [];
  for (const mark of [...marks].reverse()) {
    const clear = kept.every((other) => Math.abs(other.place - mark.place) * width > ((other.label.length + mark.label.length) * LETTER) / 2 + 4);
    if (mark.label && clear) kept.push(mark);
  }
  return kept;
}

/**
 * Emblems that would hide each other give way to the left, so that a trek ends where its year is.
 * @param {number[]} places @param {number} gap the least between two
 */
function fanned(places, gap) {
  const order = places.map((_, i) => i).sort((a, b) => places[b] - places[a] || b - a);
  const spread = [...places];
  order.forEach((i, n) => (spread[i] = Math.min(spread[i], n ? spread[order[n - 1]] - gap : 1)));
  order.reverse().forEach((i, n) => (spread[i] = Math.max(spread[i], n * gap)));
  return spread;
}

/** @param {Trek} trek @param {number} seat @param {"closed" | "open" | "final"} state @param {number} width of the axis */
function lane({ cards, points: worth }, seat, state, width) {
  const large = state !== "closed";
  const gap = Math.min((large ? STOP : STOP * 0.7) / width, 1 / cards.length);
  const spread = fanned(placesOf(cards, gap), gap);
  const [first, last] = [Math.min(...spread), Math.max(...spread)];
  const years = legible(cards.map((card, i) => ({ place: spread[i], label: card.shortDate })), width);
  const called = (/** @type {Card} */ card) => (card.date ? `${card.date}: ${card.title}` : card.title);
  return html(
    "div",
    { class: classes("tr-lane", large && "tr-large"), style: `--seat: ${colourOf(seat)}`, "data-trek": `${nameOf(seat)} ${cards.map((card) => card.id).join(" ")}` },
    html("strong", { title: `${cardCount(cards.length)}, ${points(worth)}` }, signed(worth)),
    html(
      "div",
      { class: "tr-track", role: "img", "aria-label": cards.map(called).join("; ") },
      html("span", { class: "tr-way", style: `${at(first)}; width: ${(last - first) * 100}%` }),
      state === "open" && html("span", { class: "tr-way tr-onward", style: `${at(last)}; right: 0` }),
      ...cards.map((card) => card.place !== null && html("span", { class: "tr-pin", style: at(card.place) })),
      ...cards.map((card, i) => html("span", { class: "tr-stop", style: at(spread[i]), title: called(card) }, emblemIcon(card))),
      ...(large ? years : []).map(({ place, label }) => html("span", { class: "tr-year", style: at(place) }, label)),
    ),
  );
}

export class Treks {
  constructor() {
    /** @type {View | null} */
    this.view = null;
    this.width = 0;
    this.axis = html("div", { class: "tr-axis", "aria-hidden": true });
    this.grid = html("div", { class: "tr-grid" });
    this.pointer = html("div", { class: "tr-grid" });
    this.lanes = html("div", { class: "tr-lanes" });
    this.element = html("div", { class: "tr-treks" }, this.grid, this.axis, this.lanes, this.pointer);
    new ResizeObserver(() => this.view && this.axis.clientWidth !== this.width && requestAnimationFrame(() => this.view && this.draw(this.view))).observe(this.axis);
  }

  /** @param {View} view */
  draw(view) {
    [this.view, this.width] = [view, this.axis.clientWidth];
    const [width, ticks] = [this.width || 600, view.axis];
    this.axis.style.setProperty("--ages", [...ticks, ...ticks.slice(-1)].map((tick) => `${tint(tick)} ${tick.place * 100}%`).join());
    const labelled = legible(ticks, width * 0.85);
    fill(this.axis, ...labelled.map(({ place, label }) => html("span", { class: "tr-year", style: at(place) }, label)));
    fill(this.grid, ...labelled.map(({ place }) => html("span", { style: at(place) })));
    const groups = view.journeys.map((treks, seat) => {
      const lanes = treks.map((trek, i) => lane(trek, seat, view.over ? "final" : i === treks.length - 1 ? "open" : "closed", width));
      const none = html("em", { class: "ts-quiet" }, say("No trek yet"));
      return html("div", { class: classes("tr-group", seat === seatOf(view.turn) && "tr-moving"), style: `--seat: ${colourOf(seat)}` }, badge(nameOf(seat)), html("div", {}, ...(lanes.length ? lanes : [none])));
    });
    fill(this.lanes, ...groups);
  }

  /** Show where a card that is on offer lies in time. @param {Card | null | undefined} card */
  foresee(card) {
    const place = card?.place ?? null;
    fill(this.pointer, card && place !== null && html("span", { class: "tr-now", style: at(place) }, html("span", { style: `background: ${tint(card)}` }, card.shortDate)));
  }
}
