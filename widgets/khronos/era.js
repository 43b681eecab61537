/** One era's board: its layers, and the ripple playing out on it. */
import { classes, fill, html, svg } from "../shell/dom.js";
import { nameOf } from "../shell/players.js";
import { called, say } from "../shell/say.js";
import ART from "./art.json";
import { cellName, identity } from "./cells.js";
import { landscape } from "./landscape.js";
import { blocked } from "./overlays.js";
import { outline, piece, purse } from "./pieces.js";

/** @import { Step } from "../shell/types.js" */
/** @import { Building, Cell, Era, EraName, View } from "./types.js" */

/** @type {Record<string, Cell>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @typedef {object} Listener
 * @property {(cell: Cell | null, pressed?: boolean) => void} hover
 * @property {(cell: Cell) => void} click
 * @property {(step: Cell) => Cell} walk move the cursor by keyboard, and say where it is
 */

export class EraBoard {
  /** @param {EraName} name @param {Listener} on */
  constructor(name, on) {
    this.name = name;
    this.map = "";
    this.size = [0, 0];
    /** @type {Building[]} */
    this.shown = [];
    this.ground = svg("g");
    this.veil = svg("g", { class: "kh-marks" });
    this.pieces = svg("g");
    this.marks = svg("g", { class: "kh-marks" });
    this.overlay = svg("g", { class: "kh-overlay" });
    this.cursor = svg("g", { class: "kh-cursor" });
    this.picture = svg(
      "svg",
      {
        class: "kh-map",
        role: "application",
        tabindex: 0,
        // A finger has no hover: its first tap stands in for one.
        onpointermove: (event) => event.pointerType !== "touch" && on.hover(this.cellAt(event), event.buttons === 1),
        onpointerleave: (event) => event.pointerType !== "touch" && on.hover(null),
        onclick: (event) => {
          const cell = this.cellAt(event);
          if (cell) on.click(cell);
        },
        onkeyup: (event) => event.key === "Tab" && on.walk([0, 0]),
        onkeydown: (event) => {
          if (event.key in ARROWS) on.walk(ARROWS[event.key]);
          else if (event.key === "Enter" || event.key === " ") on.click(on.walk([0, 0]));
          else return;
          event.preventDefault();
        },
      },
      ...[this.ground, this.veil, this.pieces, this.marks, this.cursor, this.overlay],
    );
    this.header = html("div", { class: "kh-era-header" });
    this.footer = html("div", { class: "kh-era-footer" });
    this.caption = html("div", { class: "kh-caption" });
    this.ruler = html("div", { class: "kh-ruler kh-columns", "aria-hidden": true });
    this.rows = html("div", { class: "kh-ruler kh-rows", "aria-hidden": true });
    this.window = html("div", { class: "kh-window" }, html("div", { class: "kh-sheet" }, this.ruler, this.rows, this.picture));
    const look = { class: "kh-era", "data-era": name, style: `--era: ${ART.eras[name].frame}` };
    this.element = html("div", look, this.header, html("div", { class: "kh-frame" }, this.window), html("div", { class: "kh-under" }, this.footer, this.caption));
  }

  /** Scroll to the cursor, on a board that is zoomed in. */
  reveal() {
    const [mark, box] = [this.cursor.getBoundingClientRect(), this.window.getBoundingClientRect()];
    const room = 2 * this.ruler.offsetHeight;
    /** @param {number} before @param {number} after */
    const beyond = (before, after) => Math.min(before - room, 0) + Math.max(after + room, 0);
    if (mark.width) this.window.scrollBy(beyond(mark.left - box.left, mark.right - box.right), beyond(mark.top - box.top, mark.bottom - box.bottom));
  }

  /** @param {MouseEvent} event @returns {Cell | null} */
  cellAt(event) {
    const [box, [width, height]] = [this.picture.getBoundingClientRect(), this.size];
    const perPixel = width / box.width;
    const [x, y] = [(event.clientX - box.x) * perPixel, (event.clientY - box.y) * perPixel];
    return x >= 0 && y >= 0 && x < width && y < height ? [Math.floor(x), Math.floor(y)] : null;
  }

  /**
   * @param {View} view @param {Era} era @param {Step[]} steps what the last move did here
   * @param {number | null} delay seconds until the ripple arrives, or null to show it at once
   */
  draw(view, era, steps, delay) {
    if (this.map !== view.map.join()) {
      this.map = view.map.join();
      this.size = [view.columns.length, view.map.length];
      this.picture.setAttribute("viewBox", `0 0 ${this.size.join(" ")}`);
      this.window.style.cssText = `--columns: ${this.size[0]}; --rows: ${this.size[1]}`;
      fill(this.ruler, ...view.columns.map((name) => html("span", { class: classes(name.length > 1 && "kh-narrow") }, name)));
      fill(this.rows, ...view.map.map((_, y) => html("span", {}, y + 1)));
      fill(this.ground, ...landscape(view, this.name));
    }
    this.picture.setAttribute("aria-label", say("{era}: move with the arrow keys, and choose with Enter.", { era: era.label }));
    const before = new Set(this.shown.map(identity));
    const now = new Set(era.buildings.map(identity));
    const moving = delay !== null && steps.length > 0;
    const leaving = moving ? this.shown.filter((b) => !now.has(identity(b))) : [];
    this.shown = era.buildings;

    this.element.style.setProperty("--delay", `${delay ?? 0}s`);
    const [width, height] = this.size;
    const paying = era.domains.filter((domain) => domain.controllers.length && domain.worth);
    fill(
      this.pieces,
      moving && svg("rect", { class: "kh-wave", width, height }),
      ...leaving.map((building) => svg("g", { class: "kh-leaving" }, piece(building))),
      ...era.buildings.map((b) => this.building(view, b, moving && !before.has(identity(b)))),
      svg(
        "g",
        { class: classes("kh-overlay", moving && "kh-following") },
        ...era.domains.filter((domain) => domain.cells.length > 1).map(outline),
        ...paying.map(purse),
        ...steps.filter((step) => step.kind === "blocked").map((step) => blocked(view, step)),
      ),
    );
  }

  /** @param {View} view @param {Building} building @param {boolean} arriving */
  building(view, building, arriving) {
    const { tile, x, y, ruin, label, cubes } = building;
    const cell = cellName(view, [x, y]);
    const names = cubes.map(nameOf);
    return svg(
      "g",
      {
        class: classes(arriving && "kh-arriving"),
        "data-building": [tile, cell, ...(ruin ? ["ruin"] : []), ...names].join(" "),
      },
      svg("title", {}, [label, ...names.map(called)].join(", ")),
      piece(building),
    );
  }
}
