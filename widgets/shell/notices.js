/** The strips at the top that a player can dismiss: a game to continue, a failed save, a first turn's coach. */
import { button, fill, html } from "./dom.js";
import { say } from "./say.js";

/** @import { Frame, Send } from "./types.js" */

export class Notices {
  /** @param {Send} send */
  constructor(send) {
    this.send = send;
    this.offer = html("div", { class: "ts-strip ts-offer" });
    this.notice = html("div", { class: "ts-strip ts-notice", role: "alert" });
    this.teaching = html("div", { class: "ts-strip ts-coach", "aria-live": "polite" });
    this.element = html("div", { class: "ts-part ts-notices" }, this.offer, this.notice, this.teaching);
    this.firstTime = false;
  }

  /** @param {"offer" | "notice" | "teaching"} what */
  closer(what) {
    const close = () => (what === "teaching" ? this.coach(null, true) : this.send({ type: "dismiss", what }));
    return button(`close ${what}`, close, { class: "ts-close", "aria-label": say("Close"), title: say("Close") }, "×");
  }

  /** @param {Frame} frame */
  draw({ offers = [], notice, firstTime }) {
    this.firstTime = Boolean(firstTime);
    const resume = offers.map(({ file, text }, i) => button(i ? "continue older" : "continue", () => this.send({ type: "resume", file }), { class: !i && "ts-main" }, text));
    const choices = html("div", { class: "ts-form" }, ...resume, html("span", {}, say("Or play this one. All are kept.")));
    fill(this.offer, ...(offers.length ? [choices, this.closer("offer")] : []));
    const unsaved = say("This game cannot be saved by itself, so save it before you leave.");
    const cause = html("details", {}, html("summary", {}, say("Why?")), html("code", {}, notice));
    fill(this.notice, ...(notice ? [html("div", {}, unsaved, cause), this.closer("notice")] : []));
    if (!firstTime) fill(this.teaching);
  }

  /** @param {(Node | string)[] | null} content @param {boolean} [finished] whether it is never to be shown again */
  coach(content, finished = false) {
    fill(this.teaching, ...(content && this.firstTime ? [html("div", {}, ...content), this.closer("teaching")] : []));
    if (!finished || !this.firstTime) return;
    this.firstTime = false;
    this.send({ type: "dismiss", what: "teaching" });
  }
}
