/** The panel of a lesson's activity, on a served page and in a notebook. Python sends its view. */
import { button, fill, html } from "../shell/dom.js";
import { keepKeys } from "../shell/keys.js";
import { say } from "../shell/say.js";
import { rateChart } from "./chart.js";
import { Drafts } from "./drafts.js";
import { bringIntoView } from "./verdict.js";

/** @typedef {(request: object) => void} Send */

const TYPING_PAUSE_MS = 600;

export class ActivityPanel {
  /** @param {HTMLElement} place @param {Send} send */
  constructor(place, send) {
    this.send = send;
    this.element = html("div", { class: "ls-activity" });
    keepKeys(this.element, () => {});
    place.append(this.element);
    /** @type {any} */
    this.view = null;
    this.drafts = new Drafts();
    /** @type {Map<number, number>} by question, the timer that sends what was typed */
    this.timers = new Map();
  }

  /** @param {any} view */
  draw(view = this.view) {
    const before = this.view;
    this.view = view;
    const busy = view.progress !== null;
    const parts = this.content(view, busy);
    Object.assign(this.element.dataset, { kind: view.kind, locked: Boolean(view.locked) });
    this.element.hidden = !parts.length;
    fill(
      this.element,
      ...parts,
      busy && html("progress", { "aria-label": say("One moment…"), value: view.progress || undefined }),
      view.problem && html("p", { class: "ls-problem", role: "alert" }, view.problem),
    );
    if (!before) return;
    const news = view.problem && view.problem !== before.problem ? ".ls-problem[role]" : view.options && `${view.status}` !== `${before.status}` && '[role="status"]';
    const told = news && this.element.querySelector(news);
    if (told && told.textContent) bringIntoView(told);
  }

  /** Send whatever has been typed or slid, and is not in the view yet. */
  sendDrafts() {
    if (this.view?.kind === "questions") {
      for (const [key, text] of this.drafts) this.send({ question: Number(key), text });
    } else if (this.view?.kind === "sliders" && [...this.drafts.keys()].some((key) => key !== "name")) {
      this.send({ type: "slide", values: this.slid() });
    }
  }

  /** Where the sliders stand on the page. @returns {number[]} */
  slid() {
    return this.view.sliders.map((/** @type {{value: number}} */ { value }, /** @type {number} */ n) => Number(this.drafts.get(`slider ${n}`) ?? value));
  }

  /** @param {any} view @param {boolean} busy @returns {(Node | null | false)[]} */
  content(view, busy) {
    switch (view.kind) {
      case "quiz":
      case "predict":
        return this.choice(view);
      case "questions":
        return [html("ol", {}, ...view.questions.map((/** @type {string} */ _, /** @type {number} */ n) => this.question(n)))];
      case "experiments":
      case "coins":
        return [...this.experiments(view, busy), status(view.status), rateChart(view.chart)];
      case "sliders":
        return this.sliders(view, busy);
      case "tournament":
        return this.tournament(view, busy);
      default:
        return [];
    }
  }

  /** @param {{question: string, options: string[], chosen: number | null, status: string[]}} view */
  choice({ question, options, chosen, status: [opening, rest] }) {
    // Not `disabled`, which would take the keyboard's focus away.
    const buttons = options.map((label, option) => {
      const look = { "aria-pressed": option === chosen, "aria-disabled": chosen !== null };
      return button(`option ${option}`, () => chosen === null && this.send({ option }), look, label);
    });
    return [
      html("p", {}, html("b", {}, say("Predict.")), ` ${question}`),
      row(...buttons),
      status(opening && html("b", {}, `${opening} `), rest),
    ];
  }

  /** @param {number} question */
  question(question) {
    const key = `${question}`;
    const kept = this.view.texts[question];
    if (this.drafts.get(key) === kept) this.drafts.delete(key);
    const save = () => {
      clearTimeout(this.timers.get(question));
      if (this.drafts.has(key)) this.send({ question, text: this.drafts.get(key) });
    };
    const oninput = (/** @type {{target: HTMLTextAreaElement}} */ { target }) => {
      this.drafts.set(key, target.value);
      clearTimeout(this.timers.get(question));
      this.timers.set(question, setTimeout(save, TYPING_PAUSE_MS));
      this.draw();
    };
    const field = html("textarea", { "data-key": key, rows: 2, maxlength: this.view.most, oninput, onblur: save });
    /** @type {HTMLTextAreaElement} */ (field).value = this.drafts.get(key) ?? kept;
    const mark = html("small", {}, kept && !this.drafts.has(key) ? `✔ ${say("Kept")}` : "");
    return html("li", {}, html("label", {}, this.view.questions[question], field), mark);
  }

  /** @param {{variants: string[], sizes: string[]}} view @param {boolean} disabled */
  experiments({ variants, sizes }, disabled) {
    return variants.map((name, variant) =>
      row(
        name && html("b", {}, name),
        ...sizes.map((label, size) => button(`run ${variant} ${size}`, () => this.send({ variant, size }), { disabled }, label)),
      ),
    );
  }

  /** @param {any} view @param {boolean} disabled */
  sliders(view, disabled) {
    const [min, max] = view.range;
    /** @param {{label: string, value: number}} weight @param {number} slider */
    const control = ({ label, value }, slider) => {
      const key = `slider ${slider}`;
      if (Number(this.drafts.get(key)) === value) this.drafts.delete(key);
      const shown = Number(this.drafts.get(key) ?? value);
      const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => {
        this.drafts.set(key, target.value);
        this.draw();
      };
      const onchange = () => this.send({ type: "slide", values: this.slid() });
      const input = html("input", { type: "range", "data-key": key, min, max, step: 0.1, value: shown, disabled, oninput, onchange });
      const figure = shown.toLocaleString(view.language, { minimumFractionDigits: 1 });
      return html("label", { class: "ls-slider" }, html("span", {}, label), input, html("b", { "aria-hidden": true }, figure));
    };
    if (this.drafts.get("name") === view.name) this.drafts.delete("name");
    const name = this.drafts.get("name") ?? view.name;
    const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => this.drafts.set("name", target.value);
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.send({ type: "enter", name: this.drafts.get("name") ?? view.name, values: this.slid() });
    };
    const called = say("Your bot's name");
    const field = html("input", { type: "text", "data-key": "name", value: name, placeholder: called, "aria-label": called, oninput });
    return [
      ...view.sliders.map(control),
      row(button("test", () => this.send({ type: "test", values: this.slid() }), { disabled }, say("Test my bot"))),
      status(view.status),
      html("div", {}, rateChart(view.chart)),
      html("form", { class: "ls-row", onsubmit }, field, html("button", { "data-key": "enter", disabled }, say("Enter it"))),
      status(view.entered),
    ];
  }

  /** @param {{entries: [string, boolean][] | null, fetched: boolean, count: string, status: string, out: string[], chart: any[]}} view @param {boolean} disabled */
  tournament(view, disabled) {
    const ticks = (view.entries ?? []).map(([name, checked]) => {
      const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => this.send({ type: "tick", name, on: target.checked });
      return html("label", {}, html("input", { type: "checkbox", "data-key": `tick ${name}`, checked, disabled, onchange }), ` ${name}`);
    });
    return [
      row(
        view.fetched ? button("fetch", () => this.send({ type: "fetch" }), { disabled }, say("Fetch the entries")) : "",
        view.entries ? button("play", () => this.send({ type: "play" }), { disabled }, say("Play the tournament")) : "",
        html("span", {}, view.count, !view.entries && ` ${say("Your teacher starts the tournament.")}`),
      ),
      row(...ticks),
      status(view.status),
      rateChart(view.chart),
      ...view.out.map((text) => html("p", { class: "ls-problem" }, text)),
    ];
  }
}

/** @param {(Node | string)[]} parts */
const row = (...parts) => html("div", { class: "ls-row" }, ...parts);
/** @param {(Node | string)[]} parts */
const status = (...parts) => html("p", { role: "status" }, ...parts);
