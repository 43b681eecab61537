/** Cards as cards: a face, a stack with its count, and a pile that is spread out. */
import { button, classes, html } from "../shell/dom.js";
import { choice } from "../shell/fields.js";
import { say } from "../shell/say.js";
import ART from "./art.json";

/** @import { Face, Pile, Scene } from "./types.js" */

const MOST_BACKS = 7; // of a hand that is held up

/** Each entry of an axis keeps its colour wherever it appears. @param {number} entry */
export const tint = (entry) => `--tint: ${ART.tints[entry % ART.tints.length]}`;

/** @param {number} number */
const numeral = (number) => `${number}`.replace("-", "−");

/** @param {Face} card */
const inWords = ({ name, kind, costs, numbers, text }) =>
  [name, kind, ...[...costs, ...numbers].map(([heading, number]) => `${heading} ${numeral(number)}`), text].filter(Boolean).join(", ");

/** @param {Face} card */
export function face(card) {
  const { name, kind, costs, numbers, text } = card;
  const coins = costs.map(([heading, cost]) => html("span", { class: "pl-cost", title: heading }, numeral(cost)));
  const lines = numbers.map(([heading, number]) => html("span", { class: "pl-stat" }, html("b", {}, numeral(number)), html("span", {}, heading)));
  const longest = Math.max(...name.split(/[ -]/).map((word) => word.length));
  return html(
    "span",
    { class: "pl-face", style: `${tint(card.tint)}; --letters: ${longest}; --coins: ${costs.length}`, title: inWords(card) },
    html("span", { class: "pl-band" }, html("span", { class: "pl-title" }, name), ...coins),
    html("span", { class: "pl-print", "data-letter": [...name][0] }, ...lines, text && html("span", { class: "pl-text" }, text)),
    kind && html("span", { class: "pl-kind" }, kind),
  );
}

/** One kind of card in a pile, with the moves that choose it. @param {Scene} scene @param {Pile} pile @param {number[]} held */
function lying(scene, pile, [card, copies]) {
  const { faces, verbs, legal } = scene.view.plain;
  const every = (scene.isInReach(pile) ? pile.verbs : []).map((number) => verbs[number]);
  // A verb of another phase would only be in the way.
  const open = every.filter(({ moves }) => moves.some((move) => legal.includes(move)));
  const offers = (open.length ? open : every).map((verb) => ({ ...verb, move: verb.moves[card] }));
  const picture = face(faces[pile.axis][card]);
  const deeds = offers.map(({ move, title, help }) =>
    offers.length === 1
      ? scene.control(move, { class: "pl-pick", "aria-label": `${title} ${inWords(faces[pile.axis][card])}` }, picture, html("span", { class: "pl-deed", title: help }, title))
      : scene.control(move, { title: help, "aria-label": move }, title),
  );
  return html(
    "div",
    { class: classes("pl-lying", copies > 1 && "pl-several") },
    ...(offers.length === 1 ? deeds : [picture, deeds.length > 0 && html("div", { class: "pl-deeds" }, ...deeds)]),
    copies !== 1 && html("span", { class: "pl-copies" }, `×${numeral(copies)}`),
  );
}

/** @param {Scene} scene @param {Pile} pile */
function stack(scene, { axis, cards, size }) {
  const faces = scene.view.plain.faces[axis];
  const within = cards?.map(([card, copies]) => (copies > 1 ? `${copies} × ` : "") + faces[card].name).join(", ");
  const top = !size ? html("span", { class: "pl-gap" }) : cards ? face(faces[cards[0][0]]) : html("span", { class: "pl-back" });
  if (within) top.title = within;
  return html("div", { class: classes("pl-lying", (size ?? 0) > 1 && "pl-several") }, top, html("span", { class: "pl-size" }, `${size}`));
}

/** The sandbox's list of a pile's cards. @param {Scene} scene @param {Pile} pile */
function editor({ view, set }, { name, title, axis, seat }) {
  const [ids, faces, place] = [view.plain.labels[axis], view.plain.faces[axis], seat === null ? [] : [seat]];
  /** @type {string[]} */
  const held = seat === null ? view[name] : view[name][seat];
  const chips = held.map((id, at) => {
    const card = faces[ids.indexOf(id)];
    const look = { class: "pl-chip", style: tint(card.tint), "aria-label": say("Remove {card}", { card: card.name }) };
    return button([name, ...place, at].join(" "), () => set(name, place, held.filter((_, other) => other !== at)), look, `${card.name} ×`);
  });
  /** @type {[string, string][]} */
  const offered = [["", say("Add a card")], ...ids.map((id, card) => /** @type {[string, string]} */ ([id, faces[card].name]))];
  return html("div", { class: "pl-held" }, ...chips, choice([name, ...place].join(" "), `${title}: ${say("Add a card")}`, offered, "", (id) => id && set(name, place, [id, ...held])));
}

/** @param {Scene} scene @param {Pile} pile */
function content(scene, pile) {
  const { name, cards, size } = pile;
  if (scene.editing && cards && name in scene.view) return [editor(scene, pile)];
  if (pile.stacked) return [stack(scene, pile)];
  if (cards?.length) return cards.map((held) => lying(scene, pile, held));
  if (!cards && size === null) return [html("span", { class: "ts-quiet" }, say("hidden"))];
  if (!size) return [html("span", { class: "pl-gap", role: "img", "aria-label": say("empty") })];
  const backs = Array.from({ length: Math.min(size, MOST_BACKS) }, () => html("span", { class: "pl-back" }));
  return [html("div", { class: "pl-lying pl-fan" }, ...backs, html("span", { class: "pl-size" }, size))];
}

/** @param {Scene} scene @param {Pile} pile @param {Node[]} owner shown before its title */
export function heap(scene, pile, ...owner) {
  return html(
    "div",
    { class: "pl-pile", role: "group", "aria-label": pile.title, "data-pile": pile.name },
    html("div", { class: "pl-caption" }, ...owner, pile.title),
    html("div", { class: "pl-spread" }, ...content(scene, pile)),
  );
}
