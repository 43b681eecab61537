/** The parts of a position: single values as tokens, one axis as a row of cards, two as a grid. */
import { capital, html } from "../shell/dom.js";
import { badge } from "../shell/players.js";
import { face, tint } from "./cards.js";

/** @import { Group, Part, Scene, Verb } from "./types.js" */

const MOST_PIPS = 21;

/** @param {Scene["view"]} view @param {Part} part @param {string | number} value */
export function written({ plain }, part, value) {
  if (!part.words) return html("b", { class: value ? "pl-number" : "pl-number pl-zero" }, `${value}`.replace("-", "−"));
  if (!value) return html("span", { class: "pl-zero" }, "–");
  if (part.words === "player") return badge(`${value}`);
  const entry = plain.labels[part.words].indexOf(`${value}`);
  if (plain.faces[part.words]) return face(plain.faces[part.words][entry]);
  return html("span", { class: "pl-word", style: tint(entry) }, value);
}

/** A count as so many counters, or as a heap of them. @param {unknown} count */
function pips(count) {
  const shown = typeof count === "number" ? Math.min(Math.max(count, 0), MOST_PIPS) : 0;
  return html("div", { class: "pl-pips", "aria-hidden": true }, ...Array.from({ length: shown }, () => html("i")));
}

/** @param {Scene} scene @param {Part} part @param {number[]} whose */
export function token(scene, part, whose) {
  return html("div", { class: "pl-token" }, scene.value(part, whose, part.title), html("span", {}, part.title));
}

/** @param {Scene} scene @param {Group} group @param {Verb[]} verbs those that choose among these cards */
export function cards(scene, { axes, parts }, verbs) {
  const each = scene.view.plain.labels[axes[0]].map((label, entry) =>
    html(
      "div",
      { class: "pl-card", style: tint(entry) },
      html("div", { class: "pl-name" }, capital(label)),
      !scene.editing && !parts[0].words && pips(scene.at(parts[0], [entry])),
      ...parts.map((part) => html("div", { class: "pl-line" }, html("span", {}, part.title), scene.value(part, [entry], `${part.title}: ${label}`))),
      html("div", { class: "pl-deeds" }, ...verbs.map((verb) => scene.control(verb.moves[entry], { title: verb.help, "aria-label": verb.moves[entry] }, verb.title))),
    ),
  );
  return html("div", { class: "pl-cards" }, ...each);
}

/** A player's entries along one axis. @param {Scene} scene @param {string} axis @param {Part} part @param {number} seat */
export function chips(scene, axis, part, seat) {
  const each = scene.view.plain.labels[axis].map((label, entry) =>
    html("span", { class: "pl-chip", style: tint(entry) }, label, scene.value(part, [seat, entry], `${part.title}: ${label}`)),
  );
  return html("div", { class: "pl-held" }, html("span", { class: "ts-quiet" }, part.title), ...each);
}

/** @param {Scene} scene @param {Group} group @param {number[]} whose @param {Verb} [verb] that chooses a cell */
export function grid(scene, { axes, parts }, whose, verb) {
  const [rows, columns] = axes.map((axis) => scene.view.plain.labels[axis]);
  /** @param {number} row @param {number} column */
  const cell = (row, column) => {
    const values = parts.map((part) => scene.value(part, [...whose, row, column], `${part.title}: ${rows[row]} ${columns[column]}`));
    const move = verb?.moves[row * columns.length + column];
    return html("td", {}, move ? scene.control(move, { class: "pl-cell", title: move }, ...values) : html("div", { class: "pl-cell" }, ...values));
  };
  return html(
    "table",
    { class: "pl-grid" },
    html("caption", {}, parts.map((part) => part.title).join(" · ")),
    html("tr", {}, html("td"), ...columns.map((label) => html("th", { scope: "col" }, label))),
    ...rows.map((label, row) => html("tr", {}, html("th", { scope: "row" }, label), ...columns.map((_, column) => cell(row, column)))),
  );
}
