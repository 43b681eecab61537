/** The boards without Python: a stand-in for the widget's model steps through recorded positions. */
import widget from "./main.js";

/**
 * The data with a patch of `timesim/ui.diffs.py`. What that leaves alone is shared, not copied.
 * @param {any} old @param {any} patch @returns {any}
 */
function patched(old, patch) {
  if (Array.isArray(patch)) return patch[0];
  const fresh = Array.isArray(old) ? [...old] : { ...old };
  for (const [key, part] of Object.entries(patch)) {
    if (Array.isArray(part) && !part.length) delete fresh[key];
    else fresh[key] = patched(old[key], part);
  }
  return fresh;
}

/**
 * @param {HTMLElement} el
 * @param {{heading: object, changes: object[], log: object[], words: object}} recording
 */
export function start(el, { heading, changes, log, words }) {
  /** @type {object[]} */
  const positions = [];
  for (const change of changes) positions.push(patched(positions.at(-1), change));
  let played = 0;
  /** @type {Map<string, (message?: any) => void>} */
  const listeners = new Map();
  const fixed = { replay: true, idle: true, may: ["go_to"], floor: 0, tools: false, remarks: [], languages: {}, bots: [], branches: [] };

  /** @param {number} move */
  function goTo(move) {
    if (move < 0 || move >= positions.length) return;
    played = move;
    listeners.get("change:frame")?.();
  }

  /** @type {import("./shell/types.js").Model} */
  const model = {
    get: (name) => {
      const now = { played, revision: played, since: played, log: log.slice(0, played) };
      return { frame: { ...fixed, ...heading, ...positions[played], ...now }, words, sheet: {} }[name];
    },
    on: (event, listener) => listeners.set(event, listener),
    off: (event) => listeners.delete(event),
    send: (request) => request.type === "go_to" && goTo(request.move),
  };
  widget.render({ model, el });
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step && !(event.target instanceof HTMLInputElement)) goTo(played + step);
  };
  document.addEventListener("keydown", onKey, true); // the board lets no key bubble out
}
