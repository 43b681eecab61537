/** The text fields of the rules panel. Python checks each as it is typed, and a faulty text stays to be mended. */
import { button, html } from "../shell/dom.js";

/** @import { Message, Send } from "../shell/types.js" */

const TYPING_PAUSE_MS = 250;

export class Entries {
  /** @param {Send} send @param {() => void} redraw */
  constructor(send, redraw) {
    this.send = send;
    this.redraw = redraw;
    /** @type {Map<string, {text: string, problem: string, ways?: string[], entered: boolean}>} what differs from the rules, by key */
    this.drafts = new Map();
    this.timer = 0;
  }

  /** @param {string} key @param {string} text */
  type(key, text) {
    this.drafts.set(key, { text, problem: this.drafts.get(key)?.problem ?? "", entered: false });
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.send({ type: "check", key, text }), TYPING_PAUSE_MS);
  }

  /** @param {string} key @param {string} text @param {string} way past what is wrong with it */
  enter(key, text, way = "") {
    clearTimeout(this.timer);
    this.drafts.set(key, { problem: "", ...this.drafts.get(key), text, entered: true });
    this.send({ type: "rule", key, text, way });
  }

  forgetRefused() {
    for (const [key, { entered, problem }] of this.drafts) if (entered && problem) this.drafts.delete(key);
  }

  /** @param {Message} reply to "check" or "rule" */
  receive({ type, key, typed, problem, ways }) {
    const draft = this.drafts.get(key);
    if (draft?.text !== typed) return;
    if (type === "divergence") this.drafts.delete(key);
    else if (draft) Object.assign(draft, { problem, ways });
  }

  /**
   * Enter, or leaving the field, changes the rule. Escape gives the text up.
   * @param {string} key @param {string} label @param {string} value
   * @param {{lines?: boolean, onfocus?: () => void}} options
   */
  field(key, label, value, { lines, onfocus } = {}) {
    const draft = this.drafts.get(key);
    const enter = () => {
      const now = this.drafts.get(key);
      if (now && now.text !== value) return now.entered || this.enter(key, now.text);
      this.drafts.delete(key);
      return now?.problem && this.redraw();
    };
    /** @param {KeyboardEvent} event */
    const onkeydown = (event) => {
      if (event.key === "Enter" && !lines) enter();
      if (event.key === "Escape" && this.drafts.delete(key)) this.redraw();
    };
    const about = {
      ...{ "data-key": `rule ${key}`, "aria-label": label, "aria-invalid": Boolean(draft?.problem), spellcheck: "false", autocapitalize: "off" },
      ...{ onfocus, onkeydown, onblur: enter, oninput: (/** @type {any} */ event) => this.type(key, event.target.value) },
    };
    const text = draft?.text ?? value;
    return lines ? html("textarea", { ...about, rows: 3, wrap: "off" }, text) : html("input", { ...about, type: "text", value: text });
  }

  /** The place under a field for what is wrong with it. @param {string} key */
  mistake(key) {
    const { text = "", problem = "", ways = [] } = this.drafts.get(key) ?? {};
    // The field keeps the keyboard, since leaving it would enter the text as it is.
    const stay = { onmousedown: (/** @type {Event} */ event) => event.preventDefault() };
    const buttons = ways.map((way, i) => button(`way ${i} ${key}`, () => this.enter(key, text, way), stay, way));
    return html("p", { class: "ts-mistake", role: "status" }, problem, buttons.length > 0 && html("span", { class: "ts-form" }, ...buttons));
  }
}
