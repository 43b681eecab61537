/** The terrain of one board. */
import { svg } from "../shell/dom.js";
import ART from "./art.json";
import { allCells } from "./cells.js";

/** @import { Cell, EraName, View } from "./types.js" */

/** A number that looks random, but is the same in every era and in print. @param {Cell} cell */
const whim = ([x, y]) => (x * 73 + y * 151 + x * y * 37 + ((x * x) % 7) * 11) % 97;

/** @param {View} view @param {EraName} era */
export function landscape({ map, columns }, era) {
  const [width, height, look] = [columns.length, map.length, ART.eras[era]];
  /** @type {Record<string, string>} */
  const palette = look.palette;
  /** @param {string} sign */
  const cellsOf = (sign) => allCells(map).filter(([x, y]) => map[y][x] === sign);
  const lines = [...columns.map((_, x) => `M${x} 0v${height}`), ...map.map((_, y) => `M0 ${y}h${width}`)];
  const terrains = Object.entries(ART.terrain);
  const grounds = terrains.flatMap(([sign, { grounds }]) =>
    grounds.map(([tone, inset]) => svg("path", { d: patch(map, cellsOf(sign), Number(inset)), fill: palette[tone] })),
  );
  const features = terrains.flatMap(([sign, { scenes }]) =>
    cellsOf(sign).flatMap((cell) => {
      const parts = scenes[whim(cell) % scenes.length].map(([tone, d]) => svg("path", { d, fill: palette[tone] }));
      return parts.length ? [svg("g", { transform: `translate(${cell}) scale(0.01)` }, ...parts)] : [];
    }),
  );
  return [
    svg("rect", { width, height, fill: look.ground }),
    ...grounds,
    svg("path", { d: lines.join(""), stroke: ART.outline, "stroke-width": 0.035, opacity: 0.16 }),
    ...features,
  ];
}

/**
 * Neighbouring cells as one rounded shape, which runs off the map at the rim.
 * @param {string[]} map @param {Cell[]} cells of one terrain @param {number} inset
 */
function patch(map, cells, inset) {
  const radius = 0.36 - inset;
  const corner = (/** @type {number} */ dx, /** @type {number} */ dy) => `a${radius} ${radius} 0 0 1 ${dx * radius} ${dy * radius}`;
  return cells
    .flatMap(([x, y]) => {
      const same = (/** @type {number} */ dx, /** @type {number} */ dy) => (map[y + dy]?.[x + dx] ?? map[y][x]) === map[y][x];
      return footprints(same).map(([dx, dy]) => {
        const [across, down] = [dx, dy].map((step) => Math.abs(step) + 1 - 2 * (inset + radius));
        const start = `M${x + Math.min(dx, 0) + inset + radius} ${y + Math.min(dy, 0) + inset}`;
        return `${start}h${across}${corner(1, 1)}v${down}${corner(-1, 1)}h${-across}${corner(-1, -1)}v${-down}${corner(1, -1)}z`;
      });
    })
    .join("");
}

/** The steps to neighbours with which a cell fills a rectangle. @param {(dx: number, dy: number) => boolean} same */
function footprints(same) {
  const steps = [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dy) => [dx, dy]));
  return steps.filter(([dx, dy]) => same(dx, dy) && same(dx, 0) && same(0, dy));
}
