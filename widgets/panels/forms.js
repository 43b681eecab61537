/** The small forms that add a house rule. Python describes them, and writes the formula. */
import { button, html } from "../shell/dom.js";
import { choice } from "../shell/fields.js";
import { say } from "../shell/say.js";

/** @import { Entries } from "./entries.js" */
/** @import { Field, Form } from "../shell/types.js" */

export class Forms {
  /** @param {Entries} entries @param {() => void} redraw */
  constructor(entries, redraw) {
    this.entries = entries;
    this.redraw = redraw;
    /** @type {Record<string, Record<string, string>>} by form and field, what has been filled in */
    this.filled = {};
  }

  /** @param {string} key of a form whose rule has been added */
  clear(key) {
    delete this.filled[key];
  }

  /** @param {Form} form @param {Node[]} made the rules that stand already */
  draw({ key, title, lines }, made) {
    const filled = (this.filled[key] ??= {});
    const add = () => this.entries.enter(key, JSON.stringify(filled));
    /** @param {Field} field @param {string} lead */
    const control = ({ name, label, value, choices, range }, lead) => {
      const [id, now, called] = [`${key} ${name}`, filled[name] ?? value, `${title}: ${lead === label ? lead : `${lead}, ${label}`}`];
      if (choices) return choice(id, called, choices, now, (text) => this.choose(filled, name, text));
      const typing = { oninput: (/** @type {any} */ event) => (filled[name] = event.target.value), onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && add() };
      return html("input", { type: range ? "number" : "text", min: range?.[0], max: range?.[1], "data-key": id, "aria-label": called, value: now, ...typing });
    };
    const rows = lines.flatMap(({ lead, fields }) => {
      // The rest of a line means nothing while its first choice is none.
      const shown = fields[0].name === "what" && !(filled.what ?? fields[0].value) ? fields.slice(0, 1) : fields;
      return [html("span", {}, lead), html("span", { class: "ts-field" }, ...shown.map((field) => control(field, lead)))];
    });
    return html(
      "div",
      { class: "ts-rule-table ts-rule-form", "data-key": `form ${key}` },
      html(
        "details",
        {},
        html("summary", { "data-key": `open ${key}` }, html("strong", {}, title)),
        html("div", { class: "ts-sentences" }, ...rows, button(`add ${key}`, add, {}, say("Add"))),
        this.entries.mistake(key),
      ),
      ...made,
    );
  }

  /** @param {Record<string, string>} filled @param {string} name @param {string} text */
  choose(filled, name, text) {
    filled[name] = text;
    this.redraw();
  }
}
