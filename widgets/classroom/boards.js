/** The notebook's boards on a served page: a stand-in for the widget's model talks to the socket. */
import widget from "../main.js";

/** @import { Connection } from "./connection.js" */

/** @param {Connection} connection @param {HTMLElement} el @param {Record<string, string>} words */
export function mountBoard(connection, el, words) {
  const board = el.dataset.board;
  /** @type {Map<string, (message?: any) => void>} */
  const listeners = new Map();
  /** @type {object | null} */
  let frame = null;

  /** @type {import("../shell/types.js").Model} */
  const model = {
    get: (name) => ({ frame, words, sheet: {} })[/** @type {string} */ (name)],
    on: (event, listener) => listeners.set(event, listener),
    off: (event) => listeners.delete(event),
    send: (request) => connection.send({ type: "board", board, request }),
  };
  connection.on("frame", (message) => {
    if (message.board !== board) return;
    const first = !frame;
    frame = message.frame;
    if (!first) return listeners.get("change:frame")?.();
    el.replaceChildren();
    widget.render({ model, el });
  });
  connection.on("reply", (message) => message.board === board && listeners.get("msg:custom")?.(message.reply));
}
