/** The drawn pieces. On a board, one cell is one unit. */
import { icon, svg } from "../shell/dom.js";
import { colourOf, marker } from "../shell/players.js";
import ART from "./art.json";

/** @import { Building, Domain, Kind, Placed } from "./types.js" */

/** @type {Record<string, {body: string, light: string, ruin?: string, cracks?: string}>} */
const TILES = ART.tiles;

/** @param {string} tile @param {Kind} kind @param {string} ground shows through the windows */
function silhouette(tile, kind, ground = ART.kinds[kind].plinth, ruin = false) {
  const art = TILES[tile];
  const fill = ART.kinds[kind].ink;
  return [
    svg("path", { d: ruin ? art.ruin : art.body, fill, opacity: ruin ? 0.6 : 1 }),
    svg("path", { d: ruin ? art.cracks : art.light, fill: ground }),
  ];
}

/** @param {Placed & Partial<Building>} building */
export function piece(building) {
  const { tile, kind, side, x, y, ruin, printed } = building;
  const ground = ruin ? ART.rubble : ART.kinds[kind].plinth;
  const shape = { x: x + 0.06, width: side - 0.12, rx: printed ? 0.43 : 0.15 };
  // A tile is thick, so its front edge shows. A ruin and a printed hamlet lie flat.
  const thick = ruin || printed ? 0 : 0.1;
  const rim = { stroke: printed ? ART.kinds[kind].edge : ART.kinds[kind].ink, "stroke-width": 0.04, "stroke-dasharray": ruin ? "0.16 0.12" : undefined };
  const plinth = [
    svg("rect", { ...shape, y: y + 0.05, height: side - 0.1, fill: thick ? ART.kinds[kind].edge : ground, ...rim }),
    thick > 0 && svg("rect", { ...shape, x: x + 0.08, y: y + 0.07, width: side - 0.16, height: side - 0.14 - thick, fill: ground }),
  ];
  const transform = `translate(${x + side * 0.06} ${y + side * 0.05 - thick / 2}) scale(${side * 0.0088})`;
  const picture = svg("g", { transform }, ...silhouette(tile, kind, ground, ruin));
  return svg("g", {}, ...plinth, picture, ...cubes(building));
}

/**
 * Cubes fill a tile from its top right corner; empty rings show the room that is left.
 * @param {Placed & Partial<Building>} building
 */
function cubes({ side, x, y, cubes = [], room = 0 }) {
  const places = Math.max(cubes.length, room);
  const size = Math.min(side === 1 ? 0.44 : 0.56, (side - 0.2) / Math.sqrt(places) / 1.2);
  const inset = size * 0.5 + (side === 1 ? 0.02 : 0.16);
  const perColumn = Math.max(1, Math.floor((side - 0.2) / (size * 1.15)));
  return Array.from({ length: places }, (_, i) => {
    const cx = x + side - inset - Math.floor(i / perColumn) * size * 1.15;
    const cy = y + inset + (i % perColumn) * size * 1.15;
    if (i < cubes.length) return marker(cubes[i], cx, cy, size);
    const ring = { fill: "#fff", stroke: ART.outline, "stroke-width": 0.03, opacity: 0.75 };
    return svg("circle", { cx, cy, r: size * 0.28, ...ring });
  });
}

/** @param {Domain} domain */
export function outline({ cells, controllers }) {
  const inside = new Set(cells.map(String));
  const edges = cells.flatMap(([x, y]) => [
    inside.has(`${x},${y - 1}`) ? "" : `M${x} ${y}h1`,
    inside.has(`${x},${y + 1}`) ? "" : `M${x} ${y + 1}h1`,
    inside.has(`${x - 1},${y}`) ? "" : `M${x} ${y}v1`,
    inside.has(`${x + 1},${y}`) ? "" : `M${x + 1} ${y}v1`,
  ]);
  const shared = controllers.length > 1;
  return svg("path", {
    d: edges.join(""),
    stroke: shared ? ART.coin.rim : controllers.length ? colourOf(controllers[0]) : ART.outline,
    "stroke-width": controllers.length ? 0.14 : 0.05,
    "stroke-linecap": "round",
  });
}

/**
 * A coin on the domain's first corner, with what it pays.
 * @param {Domain} domain
 */
export function purse({ cells: [[x, y]], worth }) {
  const { face, rim, ink } = ART.coin;
  const text = { "font-size": 0.56, "font-weight": 700, "text-anchor": "middle", fill: ink };
  return svg(
    "g",
    { transform: `translate(${Math.max(x, 0.4)} ${Math.max(y, 0.4)})` },
    svg("circle", { r: 0.4, fill: face, stroke: rim, "stroke-width": 0.06 }),
    svg("text", { y: 0.2, ...text }, worth),
  );
}

/** @param {string} tile @param {Kind} kind */
export function tileIcon(tile, kind, ruin = false) {
  const ground = ruin ? ART.rubble : ART.kinds[kind].plinth;
  const plinth = svg("rect", { width: 100, height: 100, rx: 14, fill: ground });
  return icon({}, plinth, ...silhouette(tile, kind, ground, ruin));
}

/** @param {Kind | "hidden"} kind */
export function cardIcon(kind) {
  const shape = { x: 3, y: 3, width: 70, height: 94, rx: 10 };
  if (kind === "hidden") {
    const pattern = { d: "M38 22L60 50L38 78L16 50Z", fill: "none", stroke: ART.coin.face, "stroke-width": 5 };
    return icon({ class: "kh-card kh-back", viewBox: "0 0 76 100" }, svg("rect", { ...shape, fill: "#35506b" }), svg("path", pattern));
  }
  const { plinth, ink, emblem } = ART.kinds[kind];
  const face = { ...shape, fill: plinth };
  return icon(
    { class: "kh-card", viewBox: "0 0 76 100" },
    svg("rect", { ...face, stroke: ink, "stroke-width": 4 }),
    svg("g", { transform: "translate(2 14) scale(0.72)" }, ...silhouette(emblem, kind)),
  );
}

/** @param {number} seat */
export function pawnIcon(seat) {
  const body = { d: ART.pawn, fill: colourOf(seat), stroke: "#fff", "stroke-width": 7 };
  const shape = marker(seat, 50, 68, 28, "#fff", "none");
  return icon({ class: "kh-pawn", viewBox: "8 0 84 100" }, svg("path", body), shape);
}

export function coinIcon() {
  const ring = { cx: 50, cy: 50, fill: ART.coin.face, stroke: ART.coin.rim };
  return icon(
    {},
    svg("circle", { ...ring, r: 42, "stroke-width": 8 }),
    svg("circle", { ...ring, r: 23, "stroke-width": 5 }),
  );
}

/** @param {keyof typeof ART.terrain} sign a terrain's, as on a map */
export function terrainIcon(sign) {
  const { grounds, scenes } = ART.terrain[sign];
  /** @type {Record<string, string>} */
  const palette = ART.eras.might.palette;
  const fill = palette[grounds.at(-1)?.[0] ?? ""] ?? ART.eras.might.ground;
  return icon({}, svg("rect", { width: 100, height: 100, rx: 14, fill }), ...scenes[0].map(([tone, d]) => svg("path", { d, fill: palette[tone] })));
}

/** A pickaxe, for taking a building away. */
export function pickIcon() {
  const handle = { d: "M20 88L66 26", stroke: "#a9763c", "stroke-width": 10, "stroke-linecap": "round" };
  return icon({}, svg("path", handle), svg("path", { d: "M22 16Q78 2 94 68Q68 28 22 16Z", fill: "#7d8791", stroke: "#7d8791", "stroke-width": 4, "stroke-linejoin": "round" }));
}
