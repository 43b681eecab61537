/** The present branch as a slider, to scrub and to play. */
import { button, fill, html } from "./dom.js";
import { choice } from "./fields.js";
import { branchTitle, say } from "./say.js";

/** @import { Frame, Send } from "./types.js" */

const SECONDS_PER_MOVE = 1.7;
const SECONDS_PER_LETTER = 0.045; // of a caption

export class Timeline {
  /** @param {Send} send */
  constructor(send) {
    this.send = send;
    this.playing = false;
    this.dragging = false;
    this.timer = 0;
    this.buttons = html("span", { class: "ts-transport" });
    this.place = html("span", { class: "ts-row" });
    // It is never made anew, since that would end a drag.
    this.slider = /** @type {HTMLInputElement} */ (
      html("input", {
        type: "range",
        min: 0,
        "data-key": "timeline",
        oninput: () => this.goTo(this.slider.valueAsNumber),
        onpointerdown: () => (this.dragging = true),
        onpointerup: () => (this.dragging = false),
        onpointercancel: () => (this.dragging = false),
      })
    );
    this.element = html("div", { class: "ts-timeline" }, this.buttons, this.slider, this.place);
  }

  /** @param {number} move */
  goTo(move, playing = false) {
    this.playing = playing;
    this.send({ type: "go_to", move });
  }

  /** @param {Frame} frame */
  draw(frame) {
    const { played, floor, length } = frame;
    clearTimeout(this.timer);
    this.playing &&= played < length && !frame.sandbox;
    if (this.playing) {
      const seconds = SECONDS_PER_MOVE + SECONDS_PER_LETTER * frame.caption.length;
      this.timer = setTimeout(() => this.goTo(played + 1, true), 1000 * seconds);
    }
    const playOrPause = () => {
      if (!this.playing) return this.goTo(played < length ? played + 1 : floor, true);
      this.playing = false;
      this.draw(frame);
    };
    /** @param {string} key @param {string} sign @param {string} name @param {number} move */
    const jump = (key, sign, name, move) => {
      const disabled = move === played || move < floor || move > length;
      return button(key, () => this.goTo(move), { disabled, "aria-label": name, title: name }, sign);
    };
    const name = this.playing ? say("Pause") : say("Play the moves");
    fill(
      this.buttons,
      jump("first", "«", say("To the start"), floor),
      jump("back", "‹", say("One move back"), played - 1),
      button("watch", playOrPause, { disabled: !length, "aria-label": name, title: name }, this.playing ? "❚❚" : "▶"),
      jump("forward", "›", say("One move on"), played + 1),
      jump("last", "»", say("To the end"), length),
    );
    this.element.hidden = Boolean(frame.sandbox) || !frame.may.includes("go_to");
    this.slider.min = `${floor}`;
    this.slider.max = `${length}`;
    this.slider.setAttribute("aria-label", say("Moves played"));
    if (!this.dragging) this.slider.value = `${played}`;
    /** @type {[string, string][]} */
    const branches = frame.branches.map((branch) => [branch, branchTitle(branch)]);
    fill(
      this.place,
      html("span", { class: "ts-count" }, `${played} / ${length}`),
      frame.tools &&
        branches.length > 1 &&
        choice("branch", say("Branch"), branches, frame.branch, (branch) => this.send({ type: "switch", branch })),
    );
  }
}
