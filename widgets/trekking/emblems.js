/** A card's picture: the emblem of its theme, in front of its region's landscape. */
import { icon, svg } from "../shell/dom.js";
import EMBLEMS from "./emblems.json";

/** @typedef {(string | number)[]} Layer a colour or a tone's name, a path, and for a line its width */
/** @typedef {{theme: string, region: string}} Emblem */

/** @type {Record<string, Layer[]>} in a box of 100 by 100 */
const THEMES = EMBLEMS.themes;
/** @type {Record<string, {sky: string, ink: string, layers: Layer[]}>} in a box of 160 by 90 */
const REGIONS = EMBLEMS.regions;

/** @param {Layer[]} layers @param {Record<string, string>} tones */
function painted(layers, tones = {}) {
  return layers.map(([tone, d, width]) => {
    const colour = tones[tone] ?? tone;
    const line = { fill: "none", stroke: colour, "stroke-width": width, "stroke-linecap": "round", "stroke-linejoin": "round" };
    return svg("path", { d, ...(width ? line : { fill: colour }) });
  });
}

/** @param {Emblem} emblem */
function medallion({ theme, region }) {
  const [{ light, gold }, { ink }] = [EMBLEMS, REGIONS[region]];
  return [svg("circle", { cx: 50, cy: 50, r: 48, fill: light, stroke: ink, "stroke-width": 3 }), ...painted(THEMES[theme], { ink, light, gold })];
}

/** @param {Emblem} emblem */
export const emblemIcon = (emblem) => icon({ class: "tr-emblem" }, ...medallion(emblem));

/** The landscape fills any frame, and the emblem stays whole in it. @param {Emblem} emblem */
export function picture(emblem) {
  const { sky, layers } = REGIONS[emblem.region];
  const scene = svg("svg", { viewBox: "0 0 160 90", preserveAspectRatio: "xMidYMax slice" }, svg("rect", { width: 160, height: 90, fill: sky }), ...painted(layers));
  const about = { class: "tr-picture", "aria-hidden": true, "data-emblem": `${emblem.theme} ${emblem.region}` };
  return svg("svg", about, scene, svg("svg", { viewBox: "-14 -14 128 128" }, ...medallion(emblem)));
}
