/** Every rule, to read and to change: the shelf of house rules, the parameters, and a designer's own tables. */
import { button, classes, fill, html } from "../shell/dom.js";
import { choice, labelled, toggle } from "../shell/fields.js";
import { say } from "../shell/say.js";
import { Entries } from "./entries.js";
import { Forms } from "./forms.js";
import { names } from "./glossary.js";

/** @import { Frame, Made, Message, Panel, Rule, Send, Sheet, Shelved, RuleTable } from "../shell/types.js" */

/** @param {Send} send @param {() => Sheet} sheet @returns {Panel} */
export function rulesPanel(send, sheet) {
  const outcome = html("div", { class: "ts-outcome", role: "status" });
  const list = html("div", { class: "ts-rules" });
  // Pressing on a name must not take the keyboard out of the formula.
  const aside = html("div", { class: "ts-names", tabindex: 0, onmousedown: (event) => event.preventDefault() });
  const entries = new Entries(send, () => draw(frame));
  const filling = new Forms(entries, () => draw(frame));
  /** @type {Frame} */
  let frame;
  /** @type {{lines: string[], refused: boolean, at: string | null}} the last change, and the situation that it left */
  let told = { lines: [], refused: false, at: null };
  /** @type {{parameter: string, title: string, since: number, glossary: Message | null}} the formula being written */
  let writing = { parameter: "", title: "", since: 0, glossary: null };
  /** @type {Record<string, string>} by table, the name of the entry that is being added */
  const adding = {};
  /** Whether a mistake has just been found, which must not lie below the list's edge. */
  let mistaken = false;

  /** @param {string} key @param {string} text */
  const change = (key, text) => send({ type: "rule", key, text });

  /** @param {string} parameter @param {string} title */
  function askNames(parameter, title) {
    if (parameter === writing.parameter && writing.since === frame.since) return;
    writing = { ...writing, parameter, title, since: frame.since };
    send({ type: "glossary", parameter });
  }

  /** @param {string} key @param {string} title @param {string} value @param {string} parameter whose names it sees */
  function formula(key, title, value, parameter) {
    return html("span", { class: "ts-formula" }, entries.field(key, title, value, { onfocus: () => askNames(parameter, title) }));
  }

  /** @param {Rule} rule */
  function control({ key, title, kind, value, choices }) {
    /** @param {{target: HTMLInputElement}} event */
    const onchange = ({ target }) => change(key, `${target.checked}`);
    if (choices.length) return choice(`rule ${key}`, title, choices, value, (text) => change(key, text));
    if (kind === "switch") return html("input", { type: "checkbox", checked: value === "true", "data-key": `rule ${key}`, "aria-label": title, onchange });
    return kind === "formula" ? formula(key, title, value, key) : entries.field(key, title, value, { lines: kind === "lines" });
  }

  /** @param {Rule} rule */
  function row(rule) {
    const source = rule.sourceLabel && html("span", { class: "ts-source", "data-source": rule.source }, rule.sourceLabel);
    return html(
      "div",
      { class: classes("ts-rule", rule.changed && "ts-changed") },
      html("div", {}, html("strong", {}, rule.title), " ", source, rule.changed && html("em", {}, ` ${say("(changed)")}`)),
      control(rule),
      entries.mistake(rule.key),
      html("p", { class: "ts-quiet" }, rule.meaning, " ", frame.language === "en" && html("code", {}, rule.key)), // for those who go on in Python
    );
  }

  /** @param {Shelved} rule */
  function shelved({ key, title, on, formulas, constants }) {
    return html(
      "div",
      { class: classes("ts-shelved", on && "ts-changed") },
      toggle(`rule ${key}`, title, on, (next) => change(key, `${next}`)),
      ...(on ? constants : []).flatMap(({ name, title: label, value }) => [labelled(label, entries.field(`constants.${name}`, label, value)), entries.mistake(`constants.${name}`)]),
      on && html("details", { class: "ts-quiet" }, html("summary", {}, say("Its formula")), ...formulas.map((text) => html("p", {}, html("code", {}, text)))),
    );
  }

  /** @param {Made} rule one that a form has added */
  function made({ key, name, rows }) {
    const remove = button(`remove ${key}`, () => change(key, ""), { class: "ts-close", "aria-label": `${say("Remove")}: ${name}` }, "×");
    const fields = rows.flatMap((each) => [html("span", {}, each.title), formula(each.key, `${name}: ${each.title}`, each.value, "actions"), entries.mistake(each.key)]);
    return html("div", { class: "ts-rule ts-changed", "data-key": `entry ${key}` }, html("p", { class: "ts-row" }, remove, html("strong", {}, name)), ...fields);
  }

  /** @param {RuleTable} table @param {string[]} shown the constants that stand with their rule on the shelf */
  function table({ key, title, meaning, entries: given }, shown) {
    /** @param {string} name @param {string} value */
    const field = (name, value) => {
      const [path, label] = [`${key}.${name}`, `${title}: ${name}`];
      return key === "constants" ? entries.field(path, label, value) : formula(path, label, value, key);
    };
    if (adding[key] in given) delete adding[key];
    const all = { ...given, ...(adding[key] ? { [adding[key]]: "" } : {}) };
    const rows = Object.entries(all).filter(([name]) => key !== "constants" || !shown.includes(name));
    /** @param {string} name */
    const remove = (name) => {
      entries.drafts.delete(`${key}.${name}`);
      if (name in given) return change(`${key}.${name}`, "");
      delete adding[key];
      draw(frame);
    };
    const add = () => {
      const input = /** @type {HTMLInputElement} */ (list.querySelector(`[data-key="new ${key}"]`));
      const name = input.value.trim();
      if (!name) return input.focus();
      adding[key] = name;
      input.blur();
      draw(frame);
      /** @type {HTMLElement | null} */ (list.querySelector(`[data-key="${CSS.escape(`rule ${key}.${name}`)}"]`))?.focus();
    };
    const naming = { type: "text", "data-key": `new ${key}`, "aria-label": `${title}: ${say("Name")}`, placeholder: say("Name") };
    return html(
      "div",
      { class: "ts-rule-table" },
      html("p", {}, html("strong", {}, title), " ", html("span", { class: "ts-quiet" }, meaning)),
      html(
        "div",
        {},
        ...rows.map(([name, value]) =>
          html(
            "div",
            { class: "ts-rule ts-changed", "data-key": `entry ${key}.${name}` },
            html("div", { class: "ts-row" }, button(`remove ${key}.${name}`, () => remove(name), { class: "ts-close", "aria-label": `${say("Remove")}: ${name}` }, "×"), name),
            field(name, value),
            entries.mistake(`${key}.${name}`),
          ),
        ),
      ),
      html(
        "div",
        { class: "ts-form" },
        html("input", { ...naming, onchange: () => {}, onkeydown: (event) => event.key === "Enter" && add() }),
        button(`add ${key}`, add, {}, say("Add")),
      ),
    );
  }

  /** @param {Frame} next */
  function draw(next) {
    // What was refused on another branch, or in another language, is no longer anybody's concern.
    if (next.branch !== frame?.branch || next.language !== frame.language) entries.forgetRefused();
    if (next.language !== frame?.language) writing = { ...writing, parameter: "", glossary: null };
    frame = next;
    const { rows = [], tables = [], shelf = [], forms = [] } = sheet();
    const situation = JSON.stringify([frame.since, frame.language, frame.names]);
    if ((told.at ??= situation) !== situation) told.lines = [];
    const lines = [...told.lines, ...(told.lines.length && !told.refused ? frame.remarks : [])];
    const invitation = say("Change a value, and the game is replayed under the new rules. The old line is kept as a branch.");
    outcome.classList.toggle("ts-told", lines.length > 0);
    fill(outcome, ...(lines.length ? lines : [invitation]).map((text) => html("p", {}, text)));
    const shown = shelf.flatMap((rule) => (rule.on ? rule.constants.map(({ name }) => name) : []));
    /** @param {string} title @param {Node[]} content */
    const section = (title, content, look = "") => content.length > 0 && html("section", {}, html("h4", {}, title), html("div", { class: look }, ...content));
    fill(
      list,
      section(say("Ready-made house rules"), shelf.map(shelved), "ts-shelf"),
      section(say("Add a rule"), forms.map((form) => filling.draw(form, form.entries.map(made)))),
      section(say("The game's rules"), rows.map(row)),
      section(say("House rules of your own"), tables.map((each) => table(each, shown))),
    );
    aside.hidden = !rows.some((rule) => rule.kind === "formula");
    if (writing.parameter) askNames(writing.parameter, writing.title);
    if (mistaken) list.querySelector(":is(.ts-rule, .ts-shelved, .ts-rule-table):focus-within .ts-mistake:not(:empty)")?.scrollIntoView({ block: "nearest" });
    mistaken = false;
    fill(aside, ...names(writing.title, writing.glossary));
  }

  return {
    element: html("div", { class: "ts-part" }, outcome, html("div", { class: "ts-rule-book" }, list, aside)),
    label: ({ may }) => (may.includes("rule") ? say("Rules") : ""),
    draw,
    receive(reply) {
      if (reply.type === "glossary") writing.glossary = reply;
      else if (reply.to === "rule" || reply.to === "check") {
        const besideItsField = entries.drafts.has(reply.key) && reply.type === "checked";
        const refused = reply.type !== "divergence";
        entries.receive(reply);
        if (!refused) filling.clear(reply.key);
        mistaken = besideItsField;
        if (reply.to === "rule" && besideItsField) told.lines = [];
        if (reply.to === "rule" && !besideItsField) told = { lines: refused ? [reply.problem ?? reply.text] : reply.lines, refused, at: null };
      } else return false;
      return "quietly";
    },
  };
}
