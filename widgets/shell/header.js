/** The controls at the top, and the banner for a puzzle or a caption. */
import { button, fill, html } from "./dom.js";
import { choice } from "./fields.js";
import { badge, nameOf } from "./players.js";
import { say, sayNumber } from "./say.js";

/** @import { Frame, Puzzle, Send } from "./types.js" */

/** @param {Frame} frame @param {Send} send @param {() => void} hint */
export function controls(frame, send, hint) {
  const { view, sandbox, played } = frame;
  /** @type {string[]} */
  const named = view.over ? view.winners : [view.pending.player ?? view.turn];
  const doing = view.over ? sayNumber("wins", "win", named.length) : say("to play");
  const nobodyWins = view.over && !frame.status; // a puzzle is solved or not
  const status = !nobodyWins && html("span", { class: "ts-status" }, ...named.flatMap((name) => [badge(name), " "]), doing);
  if (frame.replay) return [status];
  const may = (/** @type {string} */ type) => frame.may.includes(type);
  const canUndo = sandbox ? sandbox.changes > 0 : frame.canUndo && !frame.wish;
  const mode = { "aria-pressed": Boolean(sandbox), title: say("Set up any position") };
  return [
    !sandbox && status,
    may("hint") && !sandbox && !frame.puzzle && button("hint", hint, { disabled: frame.idle }, say("Hint")),
    may("review") && !sandbox && !frame.puzzle && button("review", () => send({ type: "review" }), { disabled: !frame.length, class: view.over && "ts-main" }, say("Review")),
    may("undo") && button("undo", () => send({ type: "undo" }), { disabled: !canUndo }, `↶ ${say("Undo")}`),
    may("redo") && !sandbox && button("redo", () => send({ type: "redo" }), { disabled: played === frame.length }, `↷ ${say("Redo")}`),
    may("sandbox") && button("sandbox", () => send({ type: "sandbox", open: !sandbox }), mode, say("Sandbox")),
    may("language") &&
      choice("language", say("Language"), Object.entries(frame.languages), frame.language, (code) => send({ type: "language", code })),
  ];
}

/** The counters of the house rules. @param {Frame} frame */
export function counters(frame) {
  return Object.entries(frame.counters).map(([name, counts]) =>
    html("span", { class: "ts-row" }, html("strong", {}, frame.counterTitles[name]), ...counts.map((count, seat) => html("span", { class: "ts-stat" }, badge(nameOf(seat)), ` ${count}`))),
  );
}

/** How a puzzle has ended, or "". @param {Puzzle} puzzle */
export const verdict = ({ solved, failed }) => (solved ? `✔ ${say("Solved!")}` : failed ? say("Not this way. Try again!") : "");

export class Banner {
  /** @param {Send} send */
  constructor(send) {
    this.send = send;
    this.element = html("div", { class: "ts-banner", "aria-live": "polite" });
    this.hintsGiven = 0;
    this.task = "";
    this.verdict = "";
  }

  /** @param {Frame} frame */
  draw(frame) {
    const puzzle = frame.sandbox ? null : frame.puzzle;
    if (puzzle && puzzle.task !== this.task) [this.task, this.hintsGiven] = [puzzle.task, 0];
    this.verdict = puzzle ? verdict(puzzle) : "";
    const remarks = frame.played || frame.sandbox ? [] : frame.remarks;
    this.element.dataset.puzzle = !puzzle ? "" : puzzle.solved ? "solved" : puzzle.failed ? "failed" : "open";
    fill(
      this.element,
      ...(puzzle ? this.puzzle(frame, puzzle) : []),
      frame.caption && html("p", { class: "ts-caption" }, frame.caption),
      remarks.length > 0 && html("p", { class: "ts-remarks" }, remarks.join(" ")),
    );
  }

  /** @param {Frame} frame @param {Puzzle} puzzle */
  puzzle(frame, { task, solved, hints, moves_used: used, move_limit: limit }) {
    const nextHint = () => {
      this.hintsGiven += 1;
      this.draw(frame);
    };
    const left = sayNumber("{n} move left", "{n} moves left", limit - used);
    const given = this.hintsGiven;
    const asking = given === hints.length - 1 && given > 0 ? say("Last hint") : say("Hint");
    return [
      html(
        "div",
        { class: "ts-row" },
        html("p", { class: "ts-task" }, task),
        html("strong", { class: "ts-verdict" }, this.verdict || left),
        button("puzzle hint", nextHint, { disabled: solved || given >= hints.length }, asking),
        frame.may.includes("restart") && button("restart", () => this.send({ type: "restart" }), { disabled: !used }, say("Start again")),
      ),
      ...hints.slice(0, solved ? 0 : given).map((text) => html("p", { class: "ts-clue" }, `→ ${text}`)),
    ];
  }
}
