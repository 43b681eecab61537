/** The first board teaches one turn. Each step waits until the player has done what it says. */
import { button, html } from "../shell/dom.js";
import { say } from "../shell/say.js";
import { sitesOf } from "./aim.js";

/** @import { Frame, Shell } from "../shell/types.js" */
/** @import { View } from "./types.js" */
/** @typedef {{step: number, text: string, key?: string, next?: string}} Lesson `key` names the control to use */

const STEPS = 5;

export class Coach {
  /** @param {Shell} shell */
  constructor(shell) {
    this.shell = shell;
    /** @type {{who: string, round: number, played: number} | null} the turn that is taught */
    this.turn = null;
    /** @type {{shadow: boolean, read: boolean} | null} */
    this.built = null;
  }

  /** @param {Frame} frame @param {string} tool */
  draw(frame, tool) {
    const lesson = frame.firstTime && !frame.sandbox && !frame.puzzle ? this.lesson(frame, tool) : null;
    const { above, below } = this.shell;
    for (const control of [above, below].flatMap((part) => [...part.querySelectorAll("[data-key], [data-era]")])) {
      control.classList.toggle("kh-coached", (control.getAttribute("data-key") ?? control.getAttribute("data-era")) === lesson?.key);
    }
    if (!lesson) return this.shell.coach(null);
    const onward = () => {
      if (lesson.step === STEPS) return this.shell.coach(null, true);
      if (this.built) this.built.read = true;
      this.draw(frame, tool);
    };
    const count = html("strong", {}, say("Your first turn, step {n} of {steps}.", { n: lesson.step, steps: STEPS }));
    const next = lesson.next ? [button("coach next", onward, { class: "ts-main" }, lesson.next)] : [];
    this.shell.coach([html("div", { class: "kh-lesson" }, html("span", {}, count, ` ${lesson.text}`), ...next)]);
  }

  /** @param {Frame} frame @param {string} tool @returns {Lesson | null} */
  lesson(frame, tool) {
    /** @type {View} */
    const view = frame.view;
    if (this.turn && frame.played <= this.turn.played) [this.turn, this.built] = [null, null];
    if (!this.turn && frame.idle) return null;
    this.turn ??= { who: view.turn, round: view.round, played: frame.played };
    if (view.turn !== this.turn.who || view.round !== this.turn.round) return lastWords(view);
    const did = (/** @type {string} */ kind) => frame.steps.some((step) => step.kind === kind);
    if (did("built")) this.built ??= { shadow: false, read: false };
    if (this.built && did("shadow")) this.built.shadow = true;

    if (this.built && !this.built.read && !view.question) {
      const text = this.built.shadow
        ? say("Look at the later eras: your building has cast a shadow there. What you change early ripples on through time.")
        : say("Your building stands. A 2×2 or 3×3 also casts a shadow into the later eras, unless something blocks it.");
      return { step: 3, text, next: say("Next") };
    }
    const best = view.tiles.filter(({ name }) => sitesOf(view, name).some(({ verb }) => verb === "build")).sort((a, b) => b.side - a.side)[0];
    if (view.question) return { step: this.built?.read ? 4 : 2, text: say("This move has a question. Answer it below.") };
    if (this.built || !best) {
      const text = say("A pawn plays only a few cards a turn, in the era where it stands. Play on, or travel with the buttons under a board. Then end your turn.");
      return { step: 4, text, key: "end" };
    }
    const [sites] = sitesOf(view, tool);
    if (!sites) return { step: 1, text: say("Your cards pay for tiles of their own colour. Pick a tile that you can afford: {tile}.", { tile: best.label }), key: best.name };
    return { step: 2, text: say("Point at the bright ground to see what would happen, and click to build. Next to a hamlet is a good place."), key: sites.era };
  }
}

/** @param {View} view @returns {Lesson} */
function lastWords({ incomeRounds }) {
  const income = say("In the golden rounds, each group of touching buildings pays whoever rules it. Click an income to see how.");
  const told = [say("That was a turn, and you have drawn new cards."), incomeRounds.length > 0 && income, say("Most coins win.")];
  return { step: STEPS, text: told.filter(Boolean).join(" "), next: say("Got it") };
}
