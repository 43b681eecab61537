/** The line that says what is going on: the most pressing of several things. */
import { button, fill, html } from "./dom.js";
import { verdict } from "./header.js";
import { say } from "./say.js";

/** @import { Foresight, Frame, Message, Send, Table } from "./types.js" */
/** @typedef {[mood: string, text: string | string[], ...buttons: (Node | false)[]]} Content */

/** What a reader can see on the boards anyway is left out of a foresight's summary. */
const PLAIN_TO_SEE = new Set(["built", "shadow", "paid", "question", "supposed"]);

export class MessageLine {
  /** @param {Send} send @param {HTMLElement} below the part of the table under it @param {() => void} redraw */
  constructor(send, below, redraw) {
    this.send = send;
    this.below = below;
    this.redraw = redraw;
    this.element = html("div", { class: "ts-message", role: "status", tabindex: -1 });
    this.slot = html("div", { class: "ts-slot" }, this.element);
    this.advice = "";
    this.botFailed = false;
    this.kernel = "here";
    /** Whether it must be on screen wherever the board is scrolled to. */
    this.pressing = false;
    /** Names the question that waits for this page's answer, or is "". */
    this.question = "";
    /** @type {{text: string, rule: string} | null} */
    this.problem = null;
    /** @type {Foresight | null} */
    this.foresight = null;
    /** @type {Message | null} a request that Python wants confirmed */
    this.doubt = null;
  }

  /** @param {Frame} frame @param {Table} table */
  draw(frame, table) {
    this.question = "";
    const [mood, told, ...buttons] = this.trouble(frame) ?? this.aboutTheTable(frame) ?? this.aboutTheGame(frame, table);
    const problem = this.kernel === "here" ? this.problem : null;
    const lines = [problem?.text ?? told].flat();
    // A text that follows the pointer grows upwards, over what is there, or the table would move under it.
    const floats = !buttons.some(Boolean) && mood !== "fault" && this.below.matches(":hover, :focus-within");
    this.slot.style.height = floats ? this.slot.style.height || `${this.slot.offsetHeight}px` : "";
    this.element.classList.toggle("ts-floating", floats);
    Object.assign(this.element.dataset, { mood: problem ? "problem" : mood, rule: problem?.rule ?? "" });
    fill(this.element, html("span", {}, ...(lines.length > 1 ? lines.map((line) => html("p", {}, `${line} `)) : lines)), ...buttons);
    this.pressing = Boolean(problem || this.question || frame.withheld) || ["foresight", "warning"].includes(mood) || this.kernel !== "here";
  }

  /** @param {string} type @param {string} label */
  act(type, label, look = {}) {
    return button(type, () => this.send({ type }), look, label);
  }

  /** @param {Frame} frame @returns {Content | undefined} */
  trouble({ saved }) {
    if (this.kernel === "silent") return ["fault", say("Python does not answer. If a cell is running, the board goes on after it. If not, choose Run ▸ Run All Cells.")];
    if (this.kernel !== "gone") return undefined;
    const lost = say("This board has lost its Python kernel. Choose Run ▸ Run All Cells.");
    return ["fault", saved ? `${lost} ${say("Your game is saved, and the new board offers to continue it.")}` : lost];
  }

  /** @param {Frame} frame @returns {Content | undefined} */
  aboutTheTable({ paused, wish, sandbox, may }) {
    if (this.doubt) {
      const { text, answers, request } = this.doubt;
      /** @param {string} [answer] */
      const settle = (answer) => () => {
        this.doubt = null;
        if (answer) this.send({ ...request, answer });
        this.redraw();
      };
      this.question = "doubt";
      const choices = Object.entries(answers).map(([answer, label]) => button(`answer ${answer}`, settle(answer), {}, label));
      return ["question", text, button("cancel", settle(), {}, say("Cancel")), ...choices];
    }
    if (paused) return ["question", say("The game is paused.")];
    if (wish) {
      /** @param {boolean} yes @param {string} label */
      const answer = (yes, label) => may.includes("consent") && button(`consent ${yes}`, () => this.send({ type: "consent", yes }), {}, label);
      const text = say("{who} would like to take a move back.", { who: wish.player });
      if (!wish.asked) return ["question", `${text} ${say("The others must agree.")}`, answer(false, say("Cancel"))];
      this.question = "wish";
      return ["question", text, answer(true, say("Allow it")), answer(false, say("Play on"))];
    }
    if (!sandbox) return undefined;
    const faults = [...new Set(sandbox.faults.map((fault) => fault.text))];
    const disabled = faults.length > 0;
    return [
      disabled ? "fault" : "sandbox",
      faults.join(" ") || this.advice,
      may.includes("chances") && this.act("chances", say("Simulate from here"), { disabled }),
      this.act("play_on", say("Play on from here"), { disabled, class: "ts-main" }),
    ];
  }

  /** @param {Frame} frame @param {Table} table @returns {Content} */
  aboutTheGame(frame, table) {
    const { view, puzzle } = frame;
    const who = view.pending.player ?? view.turn;
    if (puzzle && view.over) return [puzzle.solved ? "over" : "fault", verdict(puzzle)];
    if (view.over && frame.status) {
      const why = button("why end", () => this.send({ type: "explain", subject: "end" }), {}, say("Why?"));
      return frame.ending ? ["over", [frame.status, frame.ending], !frame.replay && frame.may.includes("explain") && why] : ["over", frame.status];
    }
    if (frame.replay) return ["hint", frame.log.at(-1)?.text ?? say("Press ▶ to watch, or step with the arrow keys.")];
    if (frame.botTurn === "moving" && !this.botFailed) return ["hint", say("{who} is thinking…", { who })];
    if (frame.botTurn) return ["question", say("It is a bot's turn."), frame.may.includes("bot") && this.act("bot", say("Let it move"))];
    if (frame.withheld) {
      const afresh = button("afresh", () => this.send({ type: "dismiss", what: "offer" }), {}, say("Start afresh"));
      return ["question", say("Your saved game has this very deal, so the cards are covered."), afresh];
    }
    if (frame.veiled) {
      this.question = `veil ${frame.since}`;
      const text = say("Pass the screen to {who}. The others look away.", { who });
      return ["question", text, this.act("reveal", say("Show my cards"), { class: "ts-main" })];
    }
    if (frame.idle) return ["hint", say("Waiting for {who}.", { who })];
    /** @type {string[]} */
    const options = view.pending.options ?? [];
    if (options.length) {
      this.question = `move ${frame.since}`;
      return ["question", frame.prompt, ...options.map((move) => button(move, () => this.send({ type: "play", move }), {}, ...table.label(move)))];
    }
    const { foresight } = this;
    if (foresight?.refusal) return ["warning", foresight.refusal];
    if (!foresight) return ["hint", this.advice];
    const [first = "", ...rest] = table.summary?.(foresight) ?? summary(foresight);
    return ["foresight", [`${say("If you play this:")} ${first}`, ...rest]];
  }
}

/** @param {Foresight} foresight */
function summary({ steps }) {
  const news = steps.filter((step) => !PLAIN_TO_SEE.has(step.kind));
  const told = news.some((step) => step.kind !== "change") ? news : [...steps.slice(0, 1), ...news];
  return told.map((step) => step.text);
}
