/** A bot's advice, which stays until the position changes. */
import { button, fill, html } from "./dom.js";
import { say } from "./say.js";

/** @import { Foresight, Frame, Send } from "./types.js" */

export class Hint {
  /** @param {Send} send @param {() => void} closed */
  constructor(send, closed) {
    this.send = send;
    this.closed = closed;
    this.element = html("div", { class: "ts-strip ts-hint", role: "status" });
    /** @type {Foresight | null} */
    this.given = null;
    this.awaited = false;
    /** @type {Frame | null} */
    this.frame = null;
  }

  /** @param {string} bot */
  ask(bot) {
    this.awaited = true;
    this.send({ type: "hint", bot });
    this.show();
  }

  /** @param {Foresight | null} given */
  receive(given) {
    Object.assign(this, { given, awaited: false });
    this.show();
  }

  /** @param {Frame} frame */
  draw(frame) {
    const stale = frame.idle || frame.since !== this.frame?.since || frame.language !== this.frame.language;
    this.frame = frame;
    if (stale) this.receive(null);
  }

  show() {
    const { given } = this;
    if (!given) return fill(this.element, this.awaited && html("span", {}, say("Looking for a good move…")));
    const close = () => {
      this.receive(null);
      this.closed();
    };
    fill(
      this.element,
      html("span", {}, html("strong", {}, `${say("Hint")}: `), given.words),
      button("take hint", () => this.send({ type: "play", move: given.move }), { class: "ts-main" }, say("Play it")),
      button("close hint", close, { class: "ts-close", "aria-label": say("Close") }, "×"),
    );
  }
}
