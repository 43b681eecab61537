/** Typing in an itinerary that the rules lack, or correcting one. */
import { button, capital, html } from "../shell/dom.js";
import { choice, labelled } from "../shell/fields.js";
import { say } from "../shell/say.js";
import { COLUMNS, token } from "./pieces.js";

/** @import { Itinerary, View } from "./types.js" */

const ROWS = 6; // of the printed itineraries
const POINTS = Array.from({ length: 12 }, (_, i) => `${i + 1}`);

export class ItineraryForm {
  constructor() {
    this.element = html("div", { class: "tr-finder", role: "group", hidden: true });
    /** Whether it is on its way to Python. What was typed stays until that is accepted. */
    this.sent = false;
    /** @type {Element | null} */
    this.opener = null;
  }

  close() {
    if (this.element.contains(document.activeElement) && this.opener instanceof HTMLElement) this.opener.focus();
    [this.sent, this.element.hidden] = [false, true];
    this.element.replaceChildren();
  }

  /**
   * @param {View} view @param {Itinerary | null} plan the one to correct
   * @param {(name: string, rows: string[][]) => void} accept
   */
  open(view, plan, accept) {
    [this.opener, this.sent, this.element.hidden] = [document.activeElement, false, false];
    const rows = Array.from({ length: Math.max(ROWS, plan?.rows.length ?? 0) }, (_, y) => (plan?.rows[y] ?? ["", "", "", "", ""]).map(String));
    const headings = [...COLUMNS.map((column) => capital(view.names[column])), say("Bonus")];
    /** @param {number} y @param {number} x */
    const space = (y, x) => {
      const values = new Set(["", ...(x < COLUMNS.length ? ["o"] : []), "crystal", ...POINTS, rows[y][x]]);
      /** @type {Record<string, string>} */
      const signs = { "": "–", o: "◯", crystal: capital(view.names.crystal) };
      const label = `${headings[x]} ${y + 1}`;
      return choice(`space ${y + 1} ${x + 1}`, label, [...values].map((value) => [value, signs[value] ?? value]), rows[y][x], (value) => (rows[y][x] = value));
    };
    const about = { type: "text", "data-key": "itinerary name", required: true, maxlength: 60, value: plan?.name };
    const name = /** @type {HTMLInputElement} */ (html("input", about));
    const enter = () => {
      if (!name.reportValidity()) return;
      this.sent = true;
      accept(name.value === plan?.name ? plan.id : name.value.trim().replace(/\s+/g, " "), rows.filter((row) => row.some(Boolean)));
    };
    const title = plan ? say("Correct this itinerary") : say("Type in an itinerary");
    this.element.setAttribute("aria-label", title);
    this.element.replaceChildren(
      html("div", { class: "ts-form" }, html("strong", {}, title), labelled(say("Name"), name)),
      html("span", { class: "ts-quiet" }, say("◯ is a plain space, and a number is the points that it pays. The bonus is for the whole row.")),
      html(
        "div",
        { class: "tr-spaces" },
        ...headings.map((heading, x) => html("span", { title: heading }, x < COLUMNS.length ? token(COLUMNS[x]) : heading)),
        ...rows.flatMap((row, y) => row.map((_, x) => space(y, x))),
      ),
      html("div", { class: "ts-form" }, button("use itinerary", enter, { class: "ts-main" }, say("Use this itinerary")), button("close itinerary", () => this.close(), {}, say("Cancel"))),
    );
    name.focus();
    this.element.scrollIntoView({ block: "nearest" });
  }
}
