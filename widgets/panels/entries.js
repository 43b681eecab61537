/** The text fields of the rules panel. Python checks each as it is typed, and a faulty text stays to be mended. */
import { html } from "../shell/dom.js";

/** @import { Message, Send } from "../shell/types.js" */

const TYPING_PAUSE_MS = 250;

export class Entries {
  /** @param {Send} send @param {() => void} redraw */
  constructor(send, redraw) {
    this.send = send;
    this.redraw = redraw;
    /** @type {Map<string, {text: string, problem: string, entered: boolean}>} what differs from the rules, by key */
    this.drafts = new Map();
    this.timer = 0;
  }

  /** @param {string} key @param {string} text */
  type(key, text) {
    this.drafts.set(key, { text, problem: this.drafts.get(key)?.problem ?? "", entered: false });
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.send({ type: "check", key, text }), TYPING_PAUSE_MS);
  }

  /** @param {string} key @param {string} text */
  enter(key, text) {
    clearTimeout(this.timer);
    this.drafts.set(key, { text, problem: "", entered: true });
    this.send({ type: "rule", key, text });
  }

  /** @param {Message} reply to "check" or "rule" */
  receive({ type, key, typed, problem }) {
    const draft = this.drafts.get(key);
    if (draft?.text !== typed) return;
    if (type === "divergence") this.drafts.delete(key);
    else if (draft) draft.problem = problem;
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
    return html("p", { class: "ts-mistake", role: "status" }, this.drafts.get(key)?.problem);
  }
}
