/** The clock face. Watches start in its middle, so that the top means the day's end alone. */
import { svg } from "../shell/dom.js";
import { marker, seatOf } from "../shell/players.js";
import { called, say } from "../shell/say.js";
import ART from "./art.json";

/** @import { Take, View } from "./types.js" */

const TRACK = 56; // the radius on which watches stand
const STACK_STEP = 11;

/** @param {View} view @param {number} hour @param {number} radius */
function point({ dayHours }, hour, radius) {
  const angle = (2 * Math.PI * hour) / dayHours;
  return [radius * Math.sin(angle), -radius * Math.cos(angle)];
}

/** @param {View} view @param {number} hour @param {number} level 0 at the bottom of a stack @param {number} height */
function spot(view, hour, level, height) {
  const [x, y] = hour ? point(view, hour, TRACK) : [0, 8];
  // A stack leans toward the middle, clear of the numerals.
  return [x, y + ((y < 0 ? height - 1 : 0) - level) * STACK_STEP];
}

/** @param {number} seat */
function watch(seat) {
  const metal = { stroke: ART.brass, "stroke-width": 2.2 };
  return [
    svg("circle", { cx: 13, cy: -6, r: 2.6, fill: "none", ...metal, "stroke-width": 1.6 }),
    svg("circle", { r: 11.5, fill: "#fff", ...metal }),
    marker(seat, 0, 0, 17),
  ];
}

/** @param {View} view */
function face(view) {
  const { dayHours } = view;
  const every = Math.ceil(dayHours / 16);
  const hours = Array.from({ length: dayHours }, (_, i) => i + 1).flatMap((hour) => {
    const [x, y] = point(view, hour, 82);
    const [cx, cy] = point(view, hour, TRACK);
    const last = hour === dayHours;
    return [
      svg("circle", { cx, cy, r: 1.8, fill: ART.brass }),
      last && svg("circle", { cx: x, cy: y, r: 11.5, fill: ART.star }),
      (dayHours - hour) % every === 0 && svg("text", { x, y: y + 4.8, class: "tr-numeral" }, hour),
    ];
  });
  return [
    svg("circle", { r: 98, fill: ART.paper, stroke: ART.brass, "stroke-width": 6 }),
    svg("circle", { r: TRACK, fill: "none", stroke: ART.brass, "stroke-width": 0.6 }),
    svg("text", { y: 34, class: "tr-start" }, say("start")),
    ...hours,
  ];
}

export class Clock {
  constructor() {
    this.face = svg("g");
    this.watches = svg("g");
    this.ghost = svg("g", { class: "tr-ghost" });
    const box = { class: "tr-clock", viewBox: "-102 -102 204 204", role: "img" };
    this.element = svg("svg", box, this.face, this.watches, this.ghost);
    /** @type {Map<string, number[]>} */
    this.spots = new Map();
  }

  /** @param {View} view @param {boolean} animate */
  draw(view, animate) {
    this.face.replaceChildren(...face(view).filter((part) => part !== false));
    const hours = view.order.map((name) => `${called(name)}: ${view.clock[seatOf(name)]}`);
    this.element.setAttribute("aria-label", `${say("The clock")}. ${hours.join(", ")}`);
    const bottomFirst = [...view.order].reverse();
    const watches = bottomFirst.map((name, i) => {
      const hour = view.clock[seatOf(name)];
      const level = bottomFirst.slice(0, i).filter((other) => view.clock[seatOf(other)] === hour).length;
      const [x, y] = spot(view, hour, level, view.clock.filter((other) => other === hour).length);
      const [fromX, fromY] = (animate && this.spots.get(name)) || [x, y];
      this.spots.set(name, [x, y]);
      const style = `translate: ${x}px ${y}px; --from: ${fromX}px ${fromY}px`;
      return svg("g", { class: "tr-watch", style, "data-watch": `${name} ${hour}` }, ...watch(seatOf(name)));
    });
    this.watches.replaceChildren(...watches);
  }

  /** Show where the mover's watch would land. @param {View} view @param {Take} [take] */
  foresee(view, take) {
    if (!take) return this.ghost.replaceChildren();
    const below = view.clock.filter((hour) => hour === take.hour).length;
    const [x, y] = spot(view, take.hour, below, Math.max(below, 1));
    const ring = { r: 16, fill: "none", stroke: ART.ink, "stroke-dasharray": "3 3" };
    const at = { transform: `translate(${x} ${y})`, "data-hour": take.hour };
    this.ghost.replaceChildren(svg("g", at, svg("circle", ring), ...watch(seatOf(view.turn))));
  }
}
