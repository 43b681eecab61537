/** The boards without Python: a stand-in for the widget's model steps through recorded positions. */
import widget from "./main.js";

/**
 * @param {HTMLElement} el
 * @param {{heading: object, positions: object[], log: object[], words: object}} recording
 */
export function start(el, { heading, positions, log, words }) {
  let played = 0;
  /** @type {Map<string, (message?: any) => void>} */
  const listeners = new Map();
  const fixed = { replay: true, floor: 0, tools: false, remarks: [], languages: {}, bots: [], names: [], branches: [], may: ["go_to"], idle: true };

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
      return { frame: { ...fixed, ...heading, ...positions[played], ...now }, words, sheet: [] }[name];
    },
    on: (event, listener) => listeners.set(event, listener),
    off: (event) => listeners.delete(event),
    send: (request) => request.type === "go_to" && goTo(request.move),
  };
  widget.render({ model, el });
  document.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step && !(event.target instanceof HTMLInputElement)) goTo(played + step);
  });
}
