/** The lessons' two charts. Both are text and boxes, so that they fit a phone and can be read aloud. */
import { classes, html } from "../shell/dom.js";
import { say } from "../shell/say.js";

/**
 * @typedef {{label: string, rate: number, figure: string, low?: number, high?: number,
 *   span?: string, apart?: boolean}} Row
 * @typedef {{label: string, count: number, right?: boolean}} Bar
 */

/** @param {number} share */
const percent = (share) => `${(100 * share).toFixed(2)}%`;

/** Win rates on one axis. An interval that misses 50% is orange, with a diamond. @param {Row[]} rows */
export function rateChart(rows) {
  if (!rows.length) return null;
  const ticks = [say("wins none"), say("half"), say("wins all")].map((text) => html("span", {}, text));
  const drawn = rows.flatMap(({ label, rate, figure, low = rate, high = rate, span, apart }) => [
    html("span", { class: "ls-label" }, label),
    html("span", { class: "ls-figure" }, html("b", {}, figure), span && ` (${span})`),
    html(
      "div",
      { class: classes("ls-track", apart && "ls-apart") },
      html("i", { style: `left: ${percent(low)}; width: ${percent(high - low)}` }),
      html("b", { style: `left: ${percent(rate)}` }),
    ),
  ]);
  return html("div", { class: "ls-chart" }, html("div", { class: "ls-axis" }, ...ticks), ...drawn);
}

/** How many chose what. @param {Bar[]} bars @param {boolean} marked whether the right one is shown as such */
export function barChart(bars, marked) {
  const most = Math.max(1, ...bars.map((bar) => bar.count));
  const drawn = bars.flatMap(({ label, count, right }) => [
    html("span", { class: "ls-label" }, marked && right && "✔ ", label),
    html(
      "div",
      { class: classes("ls-bar", marked && right && "ls-right") },
      html("i", { style: `width: calc((100% - 2.5em) * ${count / most})` }),
      html("b", {}, count),
    ),
  ]);
  return html("div", { class: "ls-bars" }, ...drawn);
}
