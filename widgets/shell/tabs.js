/** The panels below the table, of which one is in front. */
import { button, fill, html } from "./dom.js";

/** @import { Frame, Message, Panel } from "./types.js" */

export class Tabs {
  /** @param {Record<string, Panel>} panels @param {() => Frame} frame */
  constructor(panels, frame) {
    this.panels = panels;
    this.frame = frame;
    this.front = Object.keys(panels)[0];
    this.strip = html("div", { class: "ts-tabs", role: "tablist", onkeydown: (event) => this.onKey(event) });
    this.page = html("div", { class: "ts-panel", role: "tabpanel", tabindex: 0 });
    this.element = html("div", {}, this.strip, this.page);
  }

  offered() {
    const frame = this.frame();
    return Object.keys(this.panels).filter((key) => (!frame.sandbox || this.panels[key].inSandbox) && this.panels[key].label(frame));
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const keys = this.offered();
    this.show(keys[(keys.indexOf(this.front) + step + keys.length) % keys.length]);
    /** @type {HTMLElement} */ (this.strip.querySelector('[aria-selected="true"]')).focus();
  }

  show(front = this.front) {
    const [frame, keys] = [this.frame(), this.offered()];
    this.element.hidden = !keys.length;
    if (!keys.length) return;
    this.front = keys.includes(front) ? front : keys[0];
    const tabs = keys.map((key) => {
      const state = { role: "tab", "aria-selected": key === this.front, tabindex: key === this.front ? 0 : -1 };
      return button(`tab ${key}`, () => this.show(key), state, this.panels[key].label(frame));
    });
    fill(this.strip, ...tabs);
    this.strip.hidden = keys.length < 2;
    const panel = this.panels[this.front];
    this.page.dataset.panel = this.front;
    this.page.setAttribute("aria-label", panel.label(frame));
    if (this.page.firstChild !== panel.element) this.page.replaceChildren(panel.element);
    panel.draw(frame);
  }

  /** @param {Message} reply @param {DataView} [data] */
  receive(reply, data) {
    for (const [key, panel] of Object.entries(this.panels)) {
      const taken = panel.receive?.(reply, data);
      if (taken) return this.show(taken === true ? key : this.front);
    }
  }
}
