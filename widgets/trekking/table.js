/** The Trekking table: the clock and the display, with the players and their treks below them. */
import { capital, fill, html } from "../shell/dom.js";
import { seatOf, showChanges } from "../shell/players.js";
import { say } from "../shell/say.js";
import { Clock } from "./clock.js";
import { offers, scale, spending, takeOf } from "./offers.js";
import { nameRewards, titled, token } from "./pieces.js";
import { Sandbox } from "./sandbox.js";
import { seats } from "./seats.js";
import { Treks } from "./treks.js";

/** @import { Frame, Mount } from "../shell/types.js" */
/** @import { Offer, Reward, View } from "./types.js" */

const USUAL_OFFERS = 7; // any other number of cards flows in rows

/** @type {Mount} */
export function mount(shell) {
  /** @type {Frame} */
  let frame;
  /** @type {View} */
  let view;
  /** @type {Offer | null} */
  let considered = null;
  const opened = new Set();
  const [clock, treks, sandbox] = [new Clock(), new Treks(), new Sandbox(shell, () => frame.view)];
  const forms = [sandbox.finder, sandbox.itineraryForm];
  const [display, purse] = [html("div", { class: "tr-display" }), html("div", { class: "ts-form tr-purse" })];
  const [players, verdict] = [html("div", { class: "tr-seats" }), html("p", { class: "tr-verdict" })];
  const market = html("div", { class: "tr-table" }, html("div", { class: "tr-dial" }, clock.element), display, purse);
  shell.above.append(market, sandbox.finder.element);
  shell.below.append(verdict, sandbox.itineraryForm.element, html("div", { class: "tr-players" }, players, treks.element));

  /** @param {Offer} offer */
  const moveFor = ({ source }) => (controls.crystals ? `take ${source} crystals ${controls.crystals}` : `take ${source}`);

  /** @type {import("./offers.js").Controls} */
  const controls = {
    crystals: 0,
    idle: false,
    take(offer) {
      if (frame.sandbox) sandbox.replace(offer);
      else if (shell.byTouch() && offer !== considered && !view.pending.player) controls.consider(offer);
      else if (!controls.idle) shell.play(moveFor(offer));
    },
    spend(crystals) {
      controls.crystals = crystals;
      fill(display, ...offers(view, controls, Boolean(frame.sandbox)));
      fill(purse, ...(frame.sandbox ? sandbox.options(frame.players) : spending(view, controls)), scale(view));
      controls.consider(null);
    },
    // A redraw may move the focus, and has to finish first.
    focus: (source) => queueMicrotask(() => controls.consider(view.offers.find((offer) => offer.source === source) ?? null)),
    consider(offer) {
      if (offer && offer === considered) return;
      considered = offer;
      const asking = offer && !controls.idle && !view.pending.player;
      treks.foresee(offer?.card);
      clock.foresee(view, asking ? takeOf(offer, controls.crystals) : undefined);
      shell.foresee(asking ? moveFor(offer) : "");
      if (frame.sandbox && offer) return; // or passing over a card would wipe a refusal
      const inSandbox = say("Click a card to change it. Set the treks, itineraries and tokens below.");
      shell.hint(frame.sandbox ? inSandbox : say("{who}: click a card to take it. Point at one to see what it would do.", { who: view.turn }));
    },
  };

  return {
    cancel() {
      for (const form of forms) form.close();
      controls.spend(0);
    },
    draw(next, animate) {
      const [same, changed] = [next.since === frame?.since && !next.sandbox, next.revision !== frame?.revision];
      [frame, view] = [next, next.view];
      controls.idle = Boolean(frame.replay || frame.sandbox || frame.idle);
      nameRewards(view.names);
      fill(shell.progress, say("Day {day} of {days}", { day: view.day, days: view.days }));
      market.classList.toggle("tr-many", view.offers.length !== USUAL_OFFERS);
      market.classList.toggle("tr-brief", !view.offers.some(({ card }) => card?.note));
      clock.draw(view, animate);
      players.classList.toggle("tr-setting", Boolean(frame.sandbox));
      fill(players, ...(frame.sandbox ? sandbox.seats(frame.counterTitles) : seats(frame, shell, opened)));
      fill(verdict, !frame.puzzle && view.tieBreak?.text);
      treks.draw(view);
      controls.spend(same ? controls.crystals : 0);
      for (const form of forms) if (!frame.sandbox || (changed && form.sent)) form.close();
    },
    foresee(foresight) {
      showChanges(players, foresight);
      const [verb, choice] = foresight?.move.split(" ") ?? [];
      const meant = verb === "wild" ? `space ${choice}` : `${verb} ${choice}`;
      for (const control of [display, players].flatMap((part) => [...part.querySelectorAll("button")])) {
        control.classList.toggle("tr-meant", control.dataset.key === meant);
      }
    },
    summary(foresight) {
      const [first, ...rest] = (foresight.summary ?? []).map((line) => line.text);
      return [first, [...rest, shell.byTouch() && foresight.move.startsWith("take") ? say("Tap again to take it.") : ""].join(" ")];
    },
    adopt(move) {
      if (move.startsWith("take ")) controls.spend(Number(move.split(" ")[3] ?? 0));
    },
    whyText: () => say("Click a player's points to learn why."),
    label(option) {
      const word = option.slice(option.indexOf(" ") + 1);
      const plan = view.planning && view.unused[seatOf(view.turn)].find((each) => each?.id.toLowerCase() === word);
      return plan ? [titled(plan)] : [token(/** @type {Reward} */ (word)), capital(view.names[word])];
    },
  };
}
