/** The extra actions of house rules: a button each, with its price. Every game's table has them alike. */
import { button, classes, fill, html } from "./dom.js";
import { say } from "./say.js";

/** @import { ExtraAction, Foresight, Frame, Shell } from "./types.js" */

export class Extras {
  /** @param {Pick<Shell, "play" | "foresee" | "byTouch">} shell */
  constructor(shell) {
    this.shell = shell;
    this.element = html("div", { class: "ts-extras", role: "group" });
    /** The move that a finger has tapped once, to see what it would do. */
    this.tapped = "";
  }

  /** @param {Frame} frame */
  draw({ view, replay, sandbox, idle, botTurn, veiled }) {
    /** @type {ExtraAction[]} */
    const offers = replay || sandbox || view.over ? [] : (view.extraActions ?? []);
    const disabled = Boolean(idle || botTurn || veiled || view.pending.player);
    this.tapped = "";
    this.element.hidden = !offers.length;
    this.element.setAttribute("aria-label", say("Extra actions"));
    fill(this.element, html("span", { class: "ts-quiet" }, say("Extra actions")), ...offers.map((offer) => this.control(offer, disabled)));
  }

  /** @param {ExtraAction} offer @param {boolean} disabled */
  control({ move, title, price, legal, limit, left }, disabled) {
    const { play, foresee, byTouch } = this.shell;
    const click = () => (byTouch() && legal && this.tapped !== move ? foresee((this.tapped = move)) : play(move));
    const [point, leave] = [move, ""].map((each) => () => disabled || byTouch() || foresee(each));
    return button(
      move,
      click,
      { class: classes("ts-extra", !legal && "ts-dim"), disabled, onpointermove: point, onfocus: point, onpointerleave: leave, onblur: leave },
      html("strong", {}, title),
      ...price.map((text) => html("span", { class: text.startsWith("+") ? "ts-gets" : "ts-pays" }, text)),
      (limit > 1 || !left) && html("small", {}, say("{left} of {limit} left", { left, limit })),
    );
  }

  /** @param {Foresight | null} foresight */
  foresee(foresight) {
    if (foresight?.move !== this.tapped) this.tapped = "";
    for (const each of this.element.querySelectorAll("button")) each.classList.toggle("ts-meant", each.dataset.key === foresight?.move);
  }
}
