/** An answer whose own place is scrolled out of sight is shown once more, where the player looks. */
import { button, html } from "./dom.js";
import { inSight } from "./pin.js";
import { say } from "./say.js";

const MARGIN = 8;

export class Callout {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    // Screen readers have the answer from its own place.
    this.element = html("div", { class: "ts-callout", hidden: true, "aria-hidden": true });
    this.clickedAt = 0;
    root.addEventListener(
      "pointerdown",
      (event) => {
        if (this.element.contains(/** @type {Node} */ (event.target))) return;
        this.clickedAt = event.clientY;
        this.hide();
      },
      true,
    );
  }

  hide() {
    this.element.hidden = true;
    this.element.replaceChildren();
  }

  /** @param {Element} source where the answer stands @param {Node | string} copy */
  show(source, copy) {
    const [{ top, bottom }, place, board] = [inSight(this.root), source.getBoundingClientRect(), this.root.getBoundingClientRect()];
    if (place.top >= top && place.bottom <= bottom) return this.hide();
    const close = button("close callout", () => this.hide(), { class: "ts-close", title: say("Close"), tabindex: -1 }, "×");
    this.element.replaceChildren(html("div", {}, copy), close);
    this.element.hidden = false;
    this.element.style.maxHeight = `${(bottom - top) * 0.6}px`;
    const lowest = Math.min(bottom, board.bottom) - this.element.offsetHeight - MARGIN;
    const y = this.clickedAt > lowest - MARGIN ? Math.max(top, board.top) + MARGIN : lowest; // clear of what was clicked
    this.element.style.top = `${y - board.top}px`;
  }
}
