/** Hold'em's open cards. A swap is some cards of the hand and then an open one, or open ones and then as many of the hand. */
import { button, capital, classes, html } from "../shell/dom.js";
import { choice, withEntry } from "../shell/fields.js";
import { seatOf } from "../shell/players.js";
import { say } from "../shell/say.js";
import { cardIcon } from "./pieces.js";

/** @import { Controls } from "./panels.js" */
/** @import { Kind, View } from "./types.js" */

/** The move that gives the picked cards for that kind. @param {View} view @param {Controls} controls @param {Kind} kind */
export function swapFor(view, controls, kind) {
  const given = view.hands[seatOf(view.turn)].filter((_, place) => controls.cards.has(place));
  return given.length ? `swap ${kind} for ${given.join(" ")}` : "";
}

/** @param {(Node | string)[]} cards */
const spread = (cards) => html("div", { class: "kh-open" }, html("strong", {}, say("Open cards")), html("div", { class: "kh-hand" }, ...cards));

/** @param {View} view @param {Controls} controls */
export function openCards(view, controls) {
  if (!view.open_cards) return false;
  return spread(
    view.open_cards.map((kind, place) => {
      const about = { title: capital(view.cardNames[kind]), "aria-label": `${say("Open cards")}: ${view.cardNames[kind]}` };
      if (controls.idle) return html("span", { role: "img", ...about }, cardIcon(kind));
      const [point, leave] = [() => controls.foresee(swapFor(view, controls, kind)), () => controls.foresee("")];
      const state = { ...about, class: classes(!view.maySwap && "ts-dim"), "aria-pressed": controls.open.has(place) };
      return button(`open ${place}`, () => controls.pickOpen(place), { ...state, onpointermove: point, onfocus: point, onpointerleave: leave, onblur: leave }, cardIcon(kind));
    }),
  );
}

/** For the sandbox. @param {View} view @param {(setup: object) => void} set */
export function openCardFields({ open_cards: cards, kinds, cardNames }, set) {
  /** @type {[string, string][]} */
  const offered = kinds.map((kind) => [kind, capital(cardNames[kind])]);
  /** @param {string[]} all */
  const fields = (all) => all.map((kind, place) => choice(`open ${place}`, say("Open cards"), offered, kind, (next) => set({ open_cards: withEntry(all, place, next) })));
  return Boolean(cards) && spread(fields(cards ?? []));
}
