/** The line that says what is going on: the most pressing of several things. */
import { button, fill, html } from "./dom.js";
import { say } from "./say.js";

/** @import { Foresight, Frame, Send, Table } from "./types.js" */

/** What a reader can see on the boards anyway is left out of a foresight's summary. */
const PLAIN_TO_SEE = new Set(["built", "shadow", "paid", "question", "supposed"]);

export class MessageLine {
  /** @param {Send} send */
  constructor(send) {
    this.send = send;
    this.element = html("div", { class: "ts-message", role: "status" });
    this.advice = "";
    this.botFailed = false;
    /** @type {{text: string, rule: string} | null} */
    this.problem = null;
    /** @type {(Foresight & {bot?: string}) | null} */
    this.foresight = null;
    /** @type {import("./types.js").Message | null} a request that Python wants confirmed */
    this.doubt = null;
  }

  /** @param {Frame} frame @param {Table} table */
  draw(frame, table) {
    const [mood, text, ...buttons] = this.content(frame, table);
    this.element.dataset.mood = this.problem ? "problem" : mood;
    this.element.dataset.rule = this.problem?.rule ?? "";
    fill(this.element, html("span", {}, this.problem?.text ?? text), ...buttons);
    table.echo?.(this.problem?.text ?? (mood === "hint" ? "" : text));
  }

  /** @param {Frame} frame @param {Table} table @returns {[string, string, ...(Node | false)[]]} */
  content(frame, table) {
    const { view, sandbox } = frame;
    const who = view.pending.player ?? view.turn;
    /** @param {string} type @param {string} label */
    const act = (type, label, look = {}) => button(type, () => this.send({ type }), look, label);
    /** @param {string} move */
    const play = (move) => () => this.send({ type: "play", move });

    if (this.doubt) {
      const { text, answers, request } = this.doubt;
      /** @param {string} [answer] */
      const settle = (answer) => () => {
        this.doubt = null;
        if (answer) this.send({ ...request, answer });
        this.draw(frame, table);
      };
      const choices = Object.entries(answers).map(([answer, label]) => button(`answer ${answer}`, settle(answer), {}, label));
      return ["question", text, button("cancel", settle(), {}, say("Cancel")), ...choices];
    }
    if (frame.paused) return ["question", say("The game is paused.")];
    if (frame.wish) {
      /** @param {boolean} yes @param {string} label */
      const answer = (yes, label) => frame.may.includes("consent") && button(`consent ${yes}`, () => this.send({ type: "consent", yes }), {}, label);
      const text = say("{who} would like to take a move back.", { who: frame.wish.player });
      if (frame.wish.asked) return ["question", text, answer(true, say("Allow it")), answer(false, say("Play on"))];
      return ["question", `${text} ${say("The others must agree.")}`, answer(false, say("Cancel"))];
    }
    if (sandbox) {
      const faults = [...new Set(sandbox.faults.map((fault) => fault.text))];
      const disabled = faults.length > 0;
      return [
        disabled ? "fault" : "sandbox",
        faults.join(" ") || this.advice,
        act("chances", say("Simulate from here"), { disabled }),
        act("play_on", say("Play on from here"), { disabled, class: "ts-main" }),
      ];
    }
    if (view.over) return ["over", frame.status];
    if (frame.replay) return ["hint", frame.log.at(-1)?.text ?? say("Press ▶ to watch, or step with the arrow keys.")];
    if (frame.botTurn === "moving" && !this.botFailed) return ["hint", say("{who} is thinking…", { who })];
    if (frame.botTurn) return ["question", say("It is a bot's turn."), frame.may.includes("bot") && act("bot", say("Let it move"))];
    if (frame.veiled) {
      const text = say("Pass the screen to {who}. The others look away.", { who });
      return ["question", text, act("reveal", say("Show my cards"), { class: "ts-main" })];
    }
    if (frame.idle) return ["hint", say("Waiting for {who}.", { who })];
    const { foresight } = this;
    /** @type {string[]} */
    const options = view.pending.options ?? [];
    const answers = options.map((option) => button(option, play(option), {}, ...table.label(option)));
    if (foresight?.bot) {
      const text = say("The {bot} bot would play “{move}”.", { bot: foresight.bot, move: foresight.move });
      const accept = button("take hint", play(foresight.move), { class: "ts-main" }, say("Play it"));
      return ["question", `${text} ${foresight.steps[0].text}`, accept, ...answers];
    }
    if (options.length) return ["question", frame.prompt, ...answers];
    if (foresight?.refusal) return ["warning", foresight.refusal];
    if (!foresight || table.ownSummary) return ["hint", this.advice];
    const news = foresight.steps.filter((step) => !PLAIN_TO_SEE.has(step.kind));
    const told = news.some((step) => step.kind !== "change") ? news : [foresight.steps[0], ...news];
    return ["foresight", `${say("If you play this:")} ${told.map((step) => step.text).join(" ")}`];
  }
}
