/** Cell names and simple geometry. Whether a move is legal comes from Python alone. */

/** @import { Building, Cell, Placed, Sites, View } from "./types.js" */

/** @param {View} view @param {Cell} cell */
export const cellName = (view, [x, y]) => `${view.columns[x]}${y + 1}`;

/** @param {View} view @param {string} name @returns {Cell} */
export function cellOf(view, name) {
  return [view.columns.indexOf(name.replace(/\d/g, "")), Number(name.replace(/\D/g, "")) - 1];
}

/** @param {Placed} tile @param {Cell} cell @param {number} side of a square anchored there */
export function overlaps(tile, [x, y], side = 1) {
  return x < tile.x + tile.side && tile.x < x + side && y < tile.y + tile.side && tile.y < y + side;
}

/** The cells of a square. @param {Cell} anchor @param {number} side @returns {Cell[]} */
export const footprint = ([x, y], side) => Array.from({ length: side * side }, (_, i) => [x + (i % side), y + Math.floor(i / side)]);

/** @param {Sites} sites @param {Cell} cell */
export const offers = (sites, [x, y]) => x >= 0 && ((sites.rows[y] >>> x) & 1) === 1;

/** @param {string[]} map */
export function allCells(map) {
  return map.flatMap((row, y) => [...row].map((_, x) => /** @type {Cell} */ ([x, y])));
}

/** @param {View} view @param {Sites} sites */
export const offered = (view, sites) => allCells(view.map).filter((cell) => offers(sites, cell));

/** What tells a building from any other, and from itself as it was. @param {Building} b */
export const identity = (b) => [b.tile, b.x, b.y, b.ruin, b.cubes].join();
