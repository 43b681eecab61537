/** The class's answers to one step, without names. */
import { button, fill, html } from "../shell/dom.js";
import { choice, toggle } from "../shell/fields.js";
import { say, sayNumber } from "../shell/say.js";
import { barChart, rateChart } from "./chart.js";

/** @import { Connection } from "./connection.js" */
/**
 * @typedef {{question: string, bars?: import("./chart.js").Bar[], rates?: import("./chart.js").Row[], texts?: string[]}} Chart
 * @typedef {{lessons: [string, string][], page: string, steps: string[], step: number, charts: Chart[]}} Answers
 */

/** @param {Connection} connection @param {HTMLElement} el @param {boolean} projected */
export function mountAnswers(connection, el, projected) {
  /** @type {Answers | null} */
  let answers = null;
  /** @type {{page: string, step: number} | null} */
  let chosen = null;
  /** The step whose right answers are shown, and the one whose own words are. Each is asked anew. */
  let [marked, quoted] = ["", ""];

  /** @param {string} page @param {number} step */
  function look(page, step) {
    chosen = { page, step };
    connection.send({ type: "look", ...chosen });
  }

  function draw() {
    el.hidden = !answers;
    if (!answers) return;
    const { lessons, page, steps, step, charts } = answers;
    const here = `${page} ${step}`;
    const drawn = charts.map(({ question, bars, rates, texts = [] }) => {
      // A pupil's own words go on the wall only after the teacher has asked for them.
      const words = projected && quoted !== here ? [] : texts.map((text) => html("li", { translate: "no" }, text));
      const count = html("p", { class: "cl-quiet" }, sayNumber("{n} answer", "{n} answers", texts.length));
      const chart = bars ? barChart(bars, marked === here) : rates && rateChart(rates);
      return html("figure", {}, html("figcaption", {}, question), ...(chart ? [chart] : [count, html("ul", {}, ...words)]));
    });
    const numbers = steps.map((title, n) => button(`step ${n + 1}`, () => look(page, n + 1), { title, "aria-pressed": n + 1 === step }, n + 1));
    const mark = toggle("mark", say("Show the right answer"), marked === here, (on) => ((marked = on ? here : ""), draw()));
    const quote = toggle("quote", say("Show the answers"), quoted === here, (on) => ((quoted = on ? here : ""), draw()));
    const key = !projected && html("a", { href: `${document.body.dataset.home}teacher/${page}`, target: "_blank" }, say("Plan and solutions"));
    fill(
      el,
      !projected && html("h2", {}, say("The class's answers")),
      html("div", { class: "line" }, choice("lesson", say("Lesson"), lessons, page, (path) => look(path, 1)), html("span", { class: "cl-numbers" }, ...numbers), key),
      html(projected ? "h1" : "h3", {}, `${step}. ${steps[step - 1]}`),
      ...(drawn.length ? drawn : [html("p", { class: "cl-quiet" }, say("This step has no answers to show."))]),
      charts.some((chart) => chart.bars?.some((bar) => bar.right)) && mark,
      projected && charts.some((chart) => chart.texts) && quote,
    );
  }

  connection.on("up", () => chosen && look(chosen.page, chosen.step));
  connection.on("overview", (overview) => {
    const here = document.getElementById("here");
    if (here && "here" in overview) fill(here, sayNumber("{n} pupil is here.", "{n} pupils are here.", overview.here));
    if (!("answers" in overview)) return;
    answers = overview.answers;
    if (chosen && answers) chosen = { page: answers.page, step: answers.step }; // a tournament may have moved it
    draw();
  });
}
