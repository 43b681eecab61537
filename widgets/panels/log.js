/** What has happened, and why things are as they are. */
import { classes, fill, html } from "../shell/dom.js";
import { say } from "../shell/say.js";

/** @import { Foresight, Panel, Step } from "../shell/types.js" */

/**
 * The newest move stands first, so that it is in sight without scrolling.
 * @returns {Panel & {foresee: (foresight: Foresight | null) => void}}
 */
export function logPanel() {
  const coming = html("div");
  // The shell announces each new move. A list that is made anew would be read out in full.
  const past = html("div", { role: "log", "aria-live": "off" });
  const element = html("div", {}, coming, past);
  let withNotation = false;

  /** @param {string} look @param {string | number} number @param {string} move @param {string} text */
  function entry(look, number, move, text) {
    const parts = [html("span", { class: "ts-number" }, number), html("span", {}, text), withNotation && html("code", {}, move)];
    return html("div", { class: classes("ts-entry", look) }, ...parts);
  }

  return {
    element,
    label: () => say("Log"),
    draw({ log, language, tools }) {
      withNotation = tools && language === "en"; // it is English, and for those who go on in Python
      const lines = log.map(({ number, move, text }, i) => entry(i === log.length - 1 ? "ts-latest" : "", number, move, text));
      const empty = html("div", { class: "ts-quiet" }, say("The log will tell what each move does."));
      fill(coming);
      fill(past, ...(lines.length ? lines.reverse() : [empty]));
      element.parentElement?.scrollTo(0, 0);
    },
    foresee(foresight) {
      // Its steps suppose an answer to each question, and its summary holds only what is sure.
      const text = (foresight?.summary?.length ? foresight.summary : foresight?.steps)?.map((line) => line.text).join(" ");
      fill(coming, foresight && text && entry("ts-coming", "?", foresight.move, text));
    },
  };
}

/** @param {() => string | undefined} invitation the table's words on what can be clicked @returns {Panel} */
export function whyPanel(invitation) {
  const element = html("div", { class: "ts-why" });
  /** @type {Step[]} */
  let steps = [];
  /** @type {number | null} the frame that is explained */
  let revision = null;
  return {
    element,
    label: (frame) => (frame.may.includes("explain") ? say("Why?") : ""),
    draw(frame) {
      revision ??= frame.revision;
      const [first, ...rest] = revision === frame.revision ? steps : [];
      if (!first) return fill(element, html("span", { class: "ts-quiet" }, invitation() ?? say("Click a player's score to learn why.")));
      fill(element, html("strong", {}, first.text), html("ul", {}, ...rest.map((step) => html("li", {}, step.text))));
    },
    receive(reply) {
      if (reply.type === "explanation") [steps, revision] = [reply.steps, null];
      return reply.type === "explanation";
    },
  };
}
