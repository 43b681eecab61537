/** What is drawn over a board for a while: a move's ghosts, an explanation's areas, faults. */
import { svg } from "../shell/dom.js";
import { frame, shade, tileOf } from "./aim.js";
import { cellName, cellOf, identity, overlaps } from "./cells.js";
import { piece } from "./pieces.js";

/** @import { Fault, Foresight, Step } from "../shell/types.js" */
/** @import { Cell, Era, Line, Placed, View } from "./types.js" */

/** @param {string} look @param {Cell} cell @param {number} side */
function crossed(look, [x, y], side) {
  const [inset, arm] = [0.22 * side, 0.56 * side];
  const d = `M${x + inset} ${y + inset}l${arm} ${arm}m0 ${-arm}l${-arm} ${arm}`;
  return svg("g", { class: look }, frame("", [x, y], side), svg("path", { d }));
}

/** @param {Placed} tile */
function questioned({ x, y, side }) {
  const sign = svg("text", { x: x + side / 2, y: y + side * 0.76, "font-size": side * 0.75 }, "?");
  return svg("g", { class: "kh-unsure" }, frame("", [x, y], side), sign);
}

/** What Python says of a move. @param {Foresight | null} foresight @returns {Line[]} */
export const linesOf = (foresight) => foresight?.summary ?? [];

/** @param {View} view @param {Step} step */
const sideOf = (view, step) => tileOf(view, step.facts.tile)?.side ?? 1;

/** Where a shadow could not fall. @param {View} view @param {Step} step */
export const blocked = (view, step) => crossed("kh-blocked", cellOf(view, step.facts.cell), sideOf(view, step));

/**
 * What would go is crossed out, what would come is a ghost, and a tie is framed. What hangs on
 * somebody's answer gets a question mark instead.
 * @param {View} view @param {number} era @param {Foresight | null} foresight
 */
export function ghosts(view, era, foresight) {
  if (!foresight?.view) return [];
  /** @type {Era[]} */
  const [now, then] = [view.eras[era], foresight.view.eras[era]];
  const standing = new Set(now.buildings.map(identity));
  const remaining = new Set(then.buildings.map((b) => identity({ ...b, cubes: [], ruin: false })));
  const unsure = linesOf(foresight).find((line) => line.era === now.name)?.unsure ?? [];
  const open = now.buildings.filter((b) => unsure.some((other) => overlaps(b, [other.x, other.y], other.side)));
  const going = now.buildings.filter((b) => !open.includes(b) && !remaining.has(identity({ ...b, cubes: [], ruin: false })));
  const coming = then.buildings.filter((b) => !standing.has(identity(b)) && !unsure.some((other) => identity(other) === identity(b)));
  const steps = foresight.steps.filter((step) => step.facts.era === now.name);
  /** @param {Step} tie */
  const tied = (tie) => tie.facts.cells.map((/** @type {string} */ name) => frame("kh-tie", cellOf(view, name), sideOf(view, tie)));
  return [
    ...going.map((b) => crossed("kh-doomed", [b.x, b.y], b.side)),
    ...coming.map((b) => {
      const about = { class: "kh-coming", "data-ghost": `${b.tile} ${cellName(view, [b.x, b.y])}${b.ruin ? " ruin" : ""}` };
      return svg("g", about, piece(b), frame("", [b.x, b.y], b.side));
    }),
    ...open.map(questioned),
    ...steps.filter((step) => step.kind === "tie").flatMap(tied),
    ...steps.filter((step) => step.kind === "blocked").map((step) => blocked(view, step)),
  ];
}

/** All but what the steps speak of lies in the shade. @param {View} view @param {Era} era @param {Step[]} steps */
export function spotlight(view, era, steps) {
  if (!steps.some((step) => step.facts.area?.length)) return [];
  /** @type {Cell[]} */
  const lit = steps.flatMap((step) => (step.facts.era === era.name ? (step.facts.area ?? []) : []));
  return [shade("kh-shade", view, lit)];
}

/** @param {Era} era @param {Fault[]} faults */
export function faulty(era, faults) {
  const marks = faults.map((fault) => fault.mark).filter((mark) => mark?.era === era.name);
  return marks.map((b) =>
    svg("g", { class: "kh-fault" }, b.stray && svg("g", { opacity: 0.65 }, piece(b)), frame("", [b.x, b.y], b.side)),
  );
}
