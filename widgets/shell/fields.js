/** Form controls. `key` identifies one across redraws, and `name` is what it is called aloud. */
import { html } from "./dom.js";

/** @typedef {HTMLInputElement} Input */

/** @param {[string, string][]} offered value and label @param {string} value */
export const options = (offered, value) => offered.map(([each, label]) => html("option", { value: each, selected: each === value }, label));

/**
 * @param {string} key @param {string} name @param {[string, string][]} offered value and label
 * @param {string} value @param {(value: string) => void} onchange
 */
export function choice(key, name, offered, value, onchange) {
  return html(
    "select",
    { "data-key": key, "aria-label": name, onchange: (event) => onchange(event.target.value) },
    ...options(offered, value),
  );
}

/**
 * @param {string} key @param {string} name @param {number} value @param {[number, number]} range
 * @param {(value: number) => void} onchange
 */
export function amount(key, name, value, [min, max], onchange) {
  const changed = (/** @type {{target: Input}} */ { target }) => {
    if (target.value && target.reportValidity()) onchange(target.valueAsNumber);
  };
  return html("input", { type: "number", "data-key": key, "aria-label": name, value, min, max, onchange: changed });
}

/** @param {string} key @param {string} name @param {string} value @param {(text: string) => void} onchange */
export function words(key, name, value, onchange) {
  const changed = (/** @type {{target: Input}} */ event) => onchange(event.target.value);
  return html("input", { type: "text", "data-key": key, "aria-label": name, value, onchange: changed });
}

/** @param {string} key @param {string} name @param {boolean} on @param {(on: boolean) => void} onchange */
export function toggle(key, name, on, onchange) {
  const changed = (/** @type {{target: Input}} */ event) => onchange(event.target.checked);
  return labelled(html("input", { type: "checkbox", "data-key": key, checked: on, onchange: changed }), name);
}

/** @param {(Node | string)[]} parts a control with its text or picture */
export function labelled(...parts) {
  return html("label", { class: "ts-field" }, ...parts);
}

/** @template T @param {T[]} list @param {number} place @param {T} value */
export const withEntry = (list, place, value) => list.map((old, i) => (i === place ? value : old));
