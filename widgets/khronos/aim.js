/** From a picked tool and a cell to a move's text, and to the marks that guide the click. */
import { classes, svg } from "../shell/dom.js";
import { cards as cardCount, say } from "../shell/say.js";
import { allCells, cellName, footprint, offered, offers, overlaps } from "./cells.js";
import { piece } from "./pieces.js";

/** @import { Cell, Era, Placed, View } from "./types.js" */

/** @param {View} view @param {string} tool */
export const tileOf = (view, tool) => view.tiles.find((tile) => tile.name === tool);

/** @param {View} view @param {string} tool */
const actionOf = (view, tool) => view.actions.find((action) => action.verb === tool);

/** @param {View} view @param {string} tool @param {Era} [era] */
export const sitesOf = (view, tool, era) =>
  view.sites.filter((sites) => tool && (sites.tile === tool || sites.verb === tool) && (!era || sites.era === era.name));

/** @param {Era} era @param {Cell} cell */
export const buildingOn = (era, cell) => era.buildings.find((building) => overlaps(building, cell));

/** @param {View} view @param {Era} era */
const askedHere = ({ question }, era) => question?.era === era.name && question.cells.length > 0;

/**
 * The tile in hand, at a cell. It hangs from its top left corner, but slips to where Python
 * allows it, if it can cover the cell from there.
 * @param {View} view @param {string} tool @param {Era} era @param {Cell} cell
 * @returns {(Placed & {legal: boolean}) | undefined}
 */
function held(view, tool, era, [x, y]) {
  const { question } = view;
  const tile = tileOf(view, tool);
  const placing = question?.verb === "place" && question.era === era.name && question.tile;
  const shape = placing || (tile && { tile: tile.name, kind: tile.kind, side: tile.side });
  if (!shape) return undefined;
  const sites = sitesOf(view, tool, era);
  /** @param {Cell} anchor */
  const allowed = (anchor) => (placing ? question.cells.some((option) => `${option}` === `${anchor}`) : sites.some((each) => offers(each, anchor)));
  const nearestFirst = footprint([x + 1 - shape.side, y + 1 - shape.side], shape.side).sort((a, b) => b[0] + b[1] - a[0] - a[1]);
  const anchor = nearestFirst.find(allowed);
  return { ...shape, x: anchor?.[0] ?? x, y: anchor?.[1] ?? y, legal: Boolean(anchor) };
}

/**
 * The move that a click means, or "". Python judges it, and says why if it is refused.
 * @param {View} view @param {string} tool @param {Era} era @param {Cell} cell
 */
export function moveAt(view, tool, era, cell) {
  const tile = held(view, tool, era, cell);
  /** @type {Cell} */
  const anchor = tile ? [tile.x, tile.y] : cell;
  const name = cellName(view, anchor);
  if (view.question) return askedHere(view, era) ? `${view.question.verb} ${name}` : "";
  const action = actionOf(view, tool);
  if (action && !action.era) return `${tool} ${era.name} ${name}`;
  if (!tile) return action?.era === era.name ? `${tool} ${name}` : "";
  // A larger tile laid over a smaller one of its kind is meant as an upgrade.
  const grows = era.buildings.some((old) => old.kind === tile.kind && old.side < tile.side && overlaps(old, anchor, tile.side));
  return `${grows ? "upgrade" : "build"} ${era.name} ${tool} ${name}`;
}

/** @param {string} look @param {Cell} cell @param {number} side */
export function frame(look, [x, y], side) {
  return svg("rect", { class: look, x, y, width: side, height: side, rx: 0.12 });
}

/** The whole board but for these cells. @param {string} look @param {View} view @param {Cell[]} lit */
export function shade(look, view, lit) {
  const spared = new Set(lit.map(String));
  const dark = allCells(view.map).filter((cell) => !spared.has(`${cell}`));
  return svg("path", { class: look, d: dark.map(([x, y]) => `M${x} ${y}h1v1h-1z`).join(""), "data-lit": spared.size });
}

/**
 * What is not allowed is dimmed: the ground for a tile, and all but its targets for anything else.
 * @param {View} view @param {string} tool @param {Era} era
 * @returns {{under: Node[], over: Node[]}} to be drawn under and over the buildings
 */
export function marks(view, tool, era) {
  // An era where nothing can go only pales, since the ripple will show there.
  const veil = classes("kh-veil", !view.question && !sitesOf(view, tool, era).length && "kh-closed");
  /** @param {[Cell, number][]} targets each an anchor and a side */
  const framed = (targets) => ({
    under: [],
    over: [shade(classes(veil, "kh-light"), view, targets.flatMap((each) => footprint(...each))), ...targets.map((each) => frame("kh-target", ...each))],
  });
  /** @param {Cell} cell @returns {[Cell, number]} */
  const whole = (cell) => [cell, buildingOn(era, cell)?.side ?? 1];

  if (view.question) {
    const { verb, cells, tile } = view.question;
    if (view.question.era !== era.name) return { under: [], over: [] };
    if (verb === "place" && tile) return framed(cells.map((cell) => [cell, tile.side]));
    return framed(tile ? [[[tile.x, tile.y], tile.side]] : cells.map(whole));
  }
  if (!tool) return { under: [], over: [] };
  const [tile, sites] = [tileOf(view, tool), sitesOf(view, tool, era)];
  if (!tile) return framed(sites.flatMap((each) => offered(view, each)).map(whole));
  const covered = sites.flatMap((each) => offered(view, each)).flatMap((anchor) => footprint(anchor, tile.side));
  const growing = new Set(covered.map((cell) => buildingOn(era, cell)));
  return {
    under: [shade(veil, view, covered)],
    over: era.buildings.filter((building) => growing.has(building)).map(({ x, y, side }) => svg("path", { class: "kh-grow", d: `M${x + side - 0.12} ${y + side - 0.52}l0.3 0.52h-0.6z` })),
  };
}

/**
 * The hovered cell as one era shows it: marked in all three, with the tile where the pointer is.
 * @param {View} view @param {string} tool @param {Era} era the pointer's @param {Cell} cell
 * @param {boolean} pointed @param {boolean} anywhere as in the sandbox
 */
export function cursor(view, tool, era, cell, pointed, anywhere) {
  const tile = held(view, tool, era, cell);
  if (!tile || (view.question && !tile.legal)) return [frame("kh-hover", cell, 1)];
  if (!pointed) return [frame("kh-hover", [tile.x, tile.y], tile.side)];
  const legal = anywhere || tile.legal;
  return [
    svg("g", { class: classes("kh-ghost", !legal && "kh-faint") }, piece(tile)),
    frame(classes("kh-hover", legal ? "kh-yes" : "kh-no"), [tile.x, tile.y], tile.side),
  ];
}

/** @param {View} view @param {string} tool @param {number} cards how many are picked */
export function advice(view, tool, cards) {
  const [tile, sites, who] = [tileOf(view, tool), sitesOf(view, tool), view.turn];
  if (cards && view.maySwap) return say("{cards} picked: click an open card to swap, or exchange or discard them.", { cards: cardCount(cards) });
  if (cards) return say("{cards} picked: exchange them, or discard them as you end the turn.", { cards: cardCount(cards) });
  if (!tool) {
    return view.sites.length
      ? say("{who}: pick a tile or an action, then click a board. Or travel, or end the turn. Click a building to ask about it.", { who })
      : say("{who} can play no card here. Travel, or end the turn; click cards to discard them.", { who });
  }
  if (!sites.length) return say("That is not possible now. Click a cell to learn why.");
  if (!tile) return [say("Click a framed building."), actionOf(view, tool)?.fee?.note].join(" ");
  const { forest, mountain } = view.surcharges;
  const told = [
    say("The tile may go wherever the ground is bright."),
    sites.some(({ verb }) => verb === "upgrade") && say("It can upgrade a building that is marked ▲."),
    (forest || mountain) && say("Extra cards: forest {forest}, mountain {mountain}.", { forest, mountain }),
    tile.price.note,
  ];
  return told.filter(Boolean).join(" ");
}
