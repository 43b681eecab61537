/** Who sits where, who may see what, and who is likely to win. */
import { button, fill, html } from "../shell/dom.js";
import { choice, labelled, options, toggle, words } from "../shell/fields.js";
import { badge, colourOf, nameOf, shape } from "../shell/players.js";
import { called, say } from "../shell/say.js";

/** @import { Frame, Message, Panel, Send, Sheet } from "../shell/types.js" */

const LONGEST_NAME = 40;
const LEVELS = 3; // the first of the bots on offer: easy, medium and hard

/** @param {Message} chances */
function bars({ shares }) {
  if (!shares) return [html("p", {}, say("Bots are playing it out…"))];
  return [
    html("p", {}, say("Win chances, as the expert sees them:")),
    ...shares.map((/** @type {number} */ share, /** @type {number} */ seat) => {
      const percent = `${Math.round(100 * share)}%`;
      const style = `--seat: ${colourOf(seat)}; --share: ${percent}`;
      return html("div", { class: "ts-chance", style }, badge(nameOf(seat)), html("span", { class: "ts-bar" }), html("strong", {}, percent));
    }),
  ];
}

/** @param {Frame} frame @param {string[]} names @returns {[string, string][]} */
const titled = ({ botMenu }, names) => [...new Set(names)].filter(Boolean).map((name) => [name, botMenu[name].title]);

/** @param {Frame} frame @param {number} place @param {Send} send */
function seatRow(frame, place, send) {
  const [seat, bot] = [nameOf(place), frame.bots[place]];
  const name = words(`name ${seat}`, say("Name of {seat}", { seat }), frame.names[place], (text) => send({ type: "name", seat, name: text }));
  Object.assign(name, { placeholder: `${called(seat)}: ${say("Name")}`, maxLength: LONGEST_NAME });
  const bots = titled(frame, [...frame.botNames, bot]);
  const change = (/** @type {string} */ next) => send({ type: "seat", seat, bot: next });
  const who = choice(`seat ${seat}`, say("Who plays {seat}", { seat }), [["", say("a person")], ...bots.slice(0, LEVELS)], bot, change);
  who.append(html("optgroup", { label: say("The lab's bots") }, ...options(bots.slice(LEVELS), bot)));
  return html("div", { class: "ts-form" }, shape(place), name, who, html("span", { class: "ts-quiet" }, frame.botMenu[bot]?.meaning));
}

/** @param {Send} send @param {() => Sheet} sheet @returns {Panel & {adviser: (frame: Frame) => string}} */
export function playersPanel(send, sheet) {
  const element = html("div", { class: "ts-part" });
  let adviser = "";
  let players = 0;
  /** @type {Message | null} */
  let chances = null;

  /** They go when the position does, which in the sandbox is with every change. @param {Frame} frame */
  const holding = (frame) => (chances && chances.revision >= (frame.sandbox ? frame.revision : frame.since) ? chances : null);

  /** @param {Frame} frame */
  function label(frame) {
    if (frame.sandbox) return holding(frame) ? say("Players") : "";
    const plainPuzzle = frame.puzzle && !frame.tools && !frame.sharedScreen;
    return !plainPuzzle && ["seat", "new_game", "chances"].some((type) => frame.may.includes(type)) ? say("Players") : "";
  }

  /** @param {Frame} frame */
  function newGame(frame) {
    const size = () => players || frame.bots.length;
    const sizes = frame.players.map((n) => /** @type {[string, string]} */ ([`${n}`, `${n}`]));
    const { kept = [] } = sheet();
    const keeps = kept.length
      ? say("It keeps the seats, and what you changed: {rules}.", { rules: kept.join("; ") })
      : say("It keeps the seats, with the printed rules and the usual map or cards.");
    return html(
      "div",
      { class: "ts-form ts-section" },
      button("new game", () => send({ type: "new_game", players: size() }), {}, say("New game")),
      labelled(say("Players"), choice("players", say("Players"), sizes, `${size()}`, (n) => (players = Number(n)))),
      html("span", { class: "ts-quiet ts-kept" }, keeps, frame.undoesNewGame && ` ${say("Undo brings this game back.")}`),
    );
  }

  /** @param {Frame} frame */
  function draw(frame) {
    const [held, may] = [holding(frame), (/** @type {string} */ type) => frame.may.includes(type)];
    const outcome = held && html("div", { class: "ts-chances", role: "status" }, ...bars(held));
    if (frame.sandbox) return fill(element, outcome);
    const advisers = titled(frame, frame.botNames.slice(LEVELS));
    fill(
      element,
      may("seat") && html("div", { class: "ts-seating" }, ...frame.bots.map((_, place) => seatRow(frame, place, send))),
      html(
        "div",
        { class: "ts-form" },
        may("shared_screen") && toggle("shared screen", say("Shared screen: hide the other players' cards"), frame.sharedScreen, (on) => send({ type: "shared_screen", on })),
        may("hint") && labelled(say("Hints come from"), choice("adviser", say("Hints come from"), advisers, adviser || frame.adviser, (bot) => (adviser = bot))),
        may("chances") && button("win chances", () => send({ type: "chances" }), { disabled: frame.view.over || frame.veiled }, say("Simulate from here")),
      ),
      html("div", { hidden: !outcome }, outcome),
      may("new_game") && newGame(frame),
    );
  }

  return {
    element,
    draw,
    adviser: (frame) => adviser || frame.adviser,
    label,
    inSandbox: true,
    receive(reply) {
      if (reply.to !== "chances") return false;
      chances = reply.type === "chances" ? reply : null;
      return chances && !reply.shares ? true : "quietly";
    },
  };
}
