/** The names that a formula may read, beside the field in which one is written. */
import { button, html } from "../shell/dom.js";
import { say } from "../shell/say.js";

/** @typedef {{name: string, meaning: string, words: string[], takes: string[][], value: number | null}} Name */

/** @param {string[]} words */
const quoted = (words) => words.map((word) => `'${word}'`).join(", ");

/** A click writes the name where the cursor is, and leaves the keyboard there. @param {string} text */
function write(text) {
  const field = document.activeElement;
  if (!(field instanceof HTMLInputElement) || !field.closest(".ts-rules")) return;
  field.setRangeText(text, field.selectionStart ?? 0, field.selectionEnd ?? 0, "end");
  field.dispatchEvent(new Event("input"));
}

/** @param {Name} name */
function entry({ name, meaning, words, takes, value }) {
  const written = takes.length ? `${name}(${takes.map((each) => quoted(each.slice(0, 1))).join(", ")})` : name;
  const known = [words, ...takes].filter((each) => each.length && each.length <= 12).map(quoted);
  return html(
    "div",
    { class: "ts-name" },
    button(`write ${name}`, () => write(written), { class: "ts-link", tabindex: -1 }, html("code", {}, written)),
    value !== null && html("strong", {}, ` = ${value}`),
    html("span", { class: "ts-quiet" }, ` ${meaning}`, known.length > 0 && html("code", {}, ` ${known.join("; ")}`)),
  );
}

/** @param {string} title of the field @param {import("../shell/types.js").Message | null} glossary */
export function names(title, glossary) {
  const example = html("code", {}, "0 if trailing else usual");
  if (!glossary) {
    return [html("p", { class: "ts-quiet" }, say("A field marked ƒ takes a number, a number for each seat, or a formula. Click into one to see the names that it may use."), " ", example)];
  }
  const about = say("Names for “{rule}”, with their values now for {who}", { rule: title, who: glossary.player });
  return [html("p", {}, html("strong", {}, about)), ...glossary.names.map(entry)];
}
