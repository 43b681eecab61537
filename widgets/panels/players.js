/** Who sits where, who may see what, and who is likely to win. */
import { button, fill, html } from "../shell/dom.js";
import { choice, labelled, toggle } from "../shell/fields.js";
import { badge, colourOf, nameOf } from "../shell/players.js";
import { say } from "../shell/say.js";

/** @import { Frame, Message, Panel, Send } from "../shell/types.js" */

/** @param {number} share */
const percent = (share) => `${Math.round(100 * share)}%`;

/** @param {Message} chances */
function bars({ rows, games, played = "", branch = "" }) {
  if (!rows) return [html("p", {}, say("Bots are playing it out…"))];
  const about = say("Win chances after move {played} of “{branch}”, from {games} games of greedy bots, with 95% intervals:", { played, branch, games });
  return [
    html("p", {}, about),
    ...rows.map((/** @type {number[]} */ [estimate, low, high], /** @type {number} */ seat) => {
      const style = `--seat: ${colourOf(seat)}; --share: ${percent(estimate)}; --low: ${percent(low)}; --high: ${percent(high)}`;
      const text = `${percent(estimate)} (${percent(low)} – ${percent(high)})`;
      return html("div", { class: "ts-chance", style }, badge(nameOf(seat)), html("span", { class: "ts-bar" }), text);
    }),
  ];
}

/** @param {Send} send @returns {Panel & {adviser: () => string}} */
export function playersPanel(send) {
  const element = html("div", { class: "ts-part" });
  let adviser = "greedy";
  let players = 0;
  /** @type {Message | null} */
  let chances = null;
  /** @type {number | null} the sandbox's frame for which they hold */
  let revision = null;

  /** @param {Frame} frame */
  function label(frame) {
    revision ??= frame.revision;
    if (frame.sandbox) return chances && revision === frame.revision ? say("Players") : "";
    return !frame.may.includes("seat") || (frame.puzzle && !frame.tools && !frame.sharedScreen) ? "" : say("Players");
  }

  /** @param {Frame} frame */
  function draw(frame) {
    const outcome = chances && html("div", { class: "ts-chances", role: "status" }, ...bars(chances));
    if (frame.sandbox) return fill(element, outcome);
    /** @param {string[]} names @returns {[string, string][]} */
    const listed = (names) => [...new Set(names)].filter(Boolean).map((name) => [name, name.replaceAll("_", " ")]);
    const seats = frame.bots.map((bot, place) => {
      const seat = nameOf(place);
      /** @type {[string, string][]} */
      const options = [["", say("a person")], ...listed(Object.keys(frame.botMenu))];
      const name = say("Who plays {seat}", { seat });
      return labelled(badge(seat), choice(`seat ${seat}`, name, options, bot, (next) => send({ type: "seat", seat, bot: next })));
    });
    const size = () => players || frame.bots.length;
    fill(
      element,
      html(
        "div",
        { class: "ts-form" },
        ...seats,
        labelled(say("Hints come from"), choice("adviser", say("Hints come from"), listed(Object.keys(frame.botMenu)), adviser, (bot) => (adviser = bot))),
        toggle("shared screen", say("Shared screen: hide the other players' cards"), frame.sharedScreen, (on) => send({ type: "shared_screen", on })),
      ),
      html(
        "div",
        { class: "ts-form" },
        labelled(say("Players"), choice("players", say("Players"), listed(frame.players.map(String)), `${size()}`, (n) => (players = Number(n)))),
        frame.may.includes("new_game") && button("new game", () => send({ type: "new_game", players: size() }), {}, say("New game")),
        button("win chances", () => send({ type: "chances" }), { disabled: frame.view.over }, say("Simulate from here")),
      ),
      outcome,
    );
  }

  return {
    element,
    draw,
    adviser: () => adviser,
    label,
    inSandbox: true,
    receive(reply) {
      if (reply.to === "chances") chances = reply.type === "chances" ? reply : null;
      if (reply.to === "chances" && !reply.rows) revision = null;
      return reply.to === "chances";
    },
  };
}
