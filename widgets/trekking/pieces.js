/** Tokens, cards and itineraries. */
import { button, capital, classes, html, icon, svg } from "../shell/dom.js";
import { say, sayNumber } from "../shell/say.js";
import ART from "./art.json";
import { picture } from "./emblems.js";

/** @import { Card, Itinerary, Reward, Space } from "./types.js" */

/** @type {Reward[]} */
export const COLUMNS = ["person", "event", "innovation", "progress"];
/** @type {Reward[]} */
export const REWARDS = [...COLUMNS, "wild", "crystal"];

/** @type {Record<string, string>} */
let names = {};

/** @param {Record<string, string>} spoken what rewards are called in the board's language */
export function nameRewards(spoken) {
  names = spoken;
}

/** @param {number} n */
export const points = (n) => sayNumber("{n} point", "{n} points", n);
/** @param {number} n */
export const hours = (n) => sayNumber("{n} hour", "{n} hours", n);
/** @param {number} n */
export const crystals = (n) => sayNumber("{n} crystal", "{n} crystals", n);

/** @param {number} n */
export const signed = (n) => (n > 0 ? `+${n}` : n < 0 ? `−${-n}` : "0");

/** @param {Reward} reward */
export function token(reward) {
  const { colour, glyph } = ART.rewards[reward];
  const parts =
    reward === "crystal"
      ? [
          svg("path", { d: glyph, fill: colour }),
          svg("path", { d: ART.rewards.crystal.facets, fill: "none", stroke: "#fff", "stroke-width": 4 }),
        ]
      : [svg("circle", { cx: 50, cy: 50, r: 48, fill: colour }), svg("path", { d: glyph, fill: "#fff" })];
  const about = { role: "img", "aria-hidden": undefined, "aria-label": names[reward] };
  return icon({ class: "ts-icon tr-token", ...about }, svg("title", {}, capital(names[reward])), ...parts);
}

/** The colour of a card's age. @param {{year: number | null}} card */
export function tint({ year }) {
  if (year === null) return ART.ancestor.colour;
  return ART.ages.find(({ until }) => until === null || year < until)?.colour;
}

const hourglass = () => icon({}, svg("path", { d: ART.ancestor.glyph, fill: "currentColor" }));

/** Words with more letters than fit on a line of the narrowest card. */
const TOO_LONG = /\p{L}{20,}/gu;
/** Where the parts of a German compound meet, and else where a syllable begins. */
const JOINTS = [/(?<=(?:heit|keit|ung|schaft|tion|ität|tum|ling)s)/gi, /(?<=[aeiouäöü]\p{L}*)(?<![cps])(?=(?:sch|ch|[^aeiouäöüy])[aeiouäöü])/giu];

/** Not every browser can hyphenate, so the word is told where it may break. @param {string} word */
function breakable(word) {
  const middle = (/** @type {number} */ place) => Math.abs(place - word.length / 2);
  const joints = JOINTS.flatMap((joint) => [...word.matchAll(joint)].map(({ index }) => index).sort((a, b) => middle(a) - middle(b)));
  const place = joints.find((each) => each > 3 && each < word.length - 3);
  return place ? `${word.slice(0, place)}\u00ad${word.slice(place)}` : word;
}

/** The style sheet sizes a text so that its longest word fits on a line. @param {string} look @param {string} text */
function fitted(look, text) {
  const shown = text.replace(TOO_LONG, breakable);
  const letters = Math.max(1, ...shown.split(/[\s\u00ad-]/).map((word) => word.length));
  return html("span", { class: look, style: `--letters: ${letters}` }, shown);
}

/** @param {Card} card @param {number} cost with the crystals picked @param {string} rule that changes it */
export function cardFace(card, cost, rule) {
  const [date, note] = card.year === null ? [say("Any year"), say("Continues any trek.")] : [card.date, card.note];
  return [
    html("span", { class: "tr-date", style: `background: ${tint(card)}; --letters: ${date.length}` }, date),
    picture(card),
    fitted("tr-title", card.title),
    fitted("tr-note", note),
    html(
      "span",
      { class: "tr-foot" },
      html(
        "span",
        { class: classes("tr-hours", rule ? "tr-ruled" : cost !== card.hours && "tr-reduced"), title: `${hours(cost)} ${rule}`.trim() },
        hourglass(),
        `${cost} h`,
      ),
      html("span", { class: "tr-rewards" }, ...card.rewards.map(token)),
    ),
  ];
}

/** @param {Space} space */
function prize(space) {
  return space === "crystal" ? token("crystal") : space === "o" ? "" : space;
}

/**
 * @param {Itinerary} plan @param {number[]} tokens by column
 * @param {(column: Reward, depth: number) => {key: string, label: string, act: () => void} | null} control
 *   what a click on a space does. Depth 0 is a column's first free space, and less is covered.
 */
export function itinerary({ rows }, tokens = [0, 0, 0, 0], control = () => null) {
  const above = [0, 0, 0, 0];
  const lines = rows.map((row) => {
    let complete = true;
    const spaces = COLUMNS.map((column, c) => {
      if (row[c] === "") return html("span");
      const depth = above[c]++ - tokens[c];
      complete &&= depth < 0;
      const look = { class: classes("tr-space", depth < 0 && "tr-covered"), style: `--tint: ${ART.rewards[column].colour}` };
      const [content, click] = [depth < 0 ? token(column) : prize(row[c]), control(column, depth)];
      return click ? button(click.key, click.act, { ...look, "aria-label": click.label }, content) : html("span", look, content);
    });
    const linked = row[4] !== "";
    const start = row.findIndex((space) => space !== "");
    return html(
      "span",
      { class: classes("tr-line", linked && "tr-linked", complete && "tr-done"), style: `--start: ${start}` },
      ...spaces,
      linked && html("span", { class: "tr-bonus" }, prize(row[4])),
    );
  });
  const heads = html("span", { class: "tr-line tr-heads" }, ...COLUMNS.map(token));
  return html("span", { class: "tr-itinerary" }, heads, ...lines);
}

/** An itinerary under its name. @param {Itinerary} plan @param {Node} sheet */
export const titled = (plan, sheet = itinerary(plan)) => html("span", { class: "tr-plan" }, html("em", {}, plan.name), sheet);
