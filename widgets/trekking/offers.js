/** The cards on offer, and the choice of crystals to spend. */
import { button, classes, html } from "../shell/dom.js";
import { say } from "../shell/say.js";
import { cardFace, crystals as crystalCount, signed, token } from "./pieces.js";

/** @import { Offer, View } from "./types.js" */

/**
 * @typedef {object} Controls
 * @property {number} crystals to spend on the next card
 * @property {(crystals: number) => void} spend
 * @property {(offer: Offer | null) => void} consider
 * @property {(source: string) => void} focus consider the offer that the keyboard is on
 * @property {(offer: Offer) => void} take
 * @property {boolean} idle whether nothing can be taken here now
 */

const LONGEST_SCALE = 12;

/** @param {Offer} offer @param {number} crystals */
export const takeOf = ({ takes }, crystals) => takes.find((take) => take.crystals === crystals);

/**
 * The deck stands left of slot 1, since that is where its cards go.
 * @param {View} view @param {Controls} controls @param {boolean} editing whether a click changes a card
 */
export function offers(view, controls, editing) {
  const slots = view.offers.slice(0, -2);
  const [deck, ancestors] = view.offers.slice(-2);
  const taking = !editing && view.offers.some((offer) => offer.takes.length > 0);
  return [deck, ...slots, ancestors].map((offer) => {
    const { source, card, extra, left } = offer;
    const take = editing ? undefined : takeOf(offer, controls.crystals);
    const changes = editing && offer !== ancestors;
    const attributes = {
      class: classes("tr-card", !card && "tr-gap", (left ?? 0) > 1 && "tr-pile", taking && !take && "tr-barred"),
      // A finger has no hover: its first tap stands in for one.
      onpointermove: (/** @type {PointerEvent} */ event) => event.pointerType !== "touch" && controls.consider(offer),
      onpointerleave: (/** @type {PointerEvent} */ event) => event.pointerType !== "touch" && controls.consider(null),
      onkeyup: () => controls.consider(offer),
      onfocus: (/** @type {{target: Element}} */ { target }) => target.matches(":focus-visible") && controls.focus(source),
      onkeydown: (/** @type {KeyboardEvent} */ { key }) => key === "Tab" && controls.consider(null),
      "aria-disabled": controls.idle && !changes,
      title: card ? [card.title, card.note, offer.rule].filter(Boolean).join("\n") : undefined,
    };
    const face = card ? cardFace(card, take?.hours ?? offer.hours, offer.rule) : [say("Choose a card")];
    return html(
      "div",
      { class: "tr-offer" },
      card || changes ? button(`take ${source}`, () => controls.take(offer), attributes, ...face) : html("div", { class: "tr-card tr-gap" }),
      html("div", { class: "tr-slot" }, offer.label, ...(extra.length ? [" +", ...extra.map(token)] : [])),
      take?.breaks && html("div", { class: "tr-fit" }, `✂ ${say("breaks the trek")}`),
    );
  });
}

/** @param {View} view @param {Controls} controls */
export function spending(view, controls) {
  const allowed = new Set(view.offers.flatMap((offer) => offer.takes.map((take) => take.crystals)));
  const amounts = [...new Set([0, ...allowed])].sort((a, b) => a - b).map((n) => {
    const about = { "aria-pressed": n === controls.crystals, "aria-label": say("Spend {crystals}", { crystals: crystalCount(n) }) };
    return button(`crystals ${n}`, () => controls.spend(n), { ...about, disabled: !allowed.size || controls.idle }, n);
  });
  return [html("span", { class: "ts-stat" }, say("Spend"), token("crystal")), ...amounts, html("span", { class: "ts-quiet" }, say("Each saves an hour."))];
}

/** What a trek of each length scores. @param {View} view */
export function scale({ trekPoints, trekExtra }) {
  /** @param {string | number} length @param {string | number} worth */
  const step = (length, worth) => html("span", { class: "tr-step" }, html("span", { class: "ts-quiet" }, length), html("strong", {}, worth));
  return html(
    "span",
    { class: "tr-scale" },
    step(say("Cards in a trek"), say("Points")),
    ...trekPoints.slice(0, LONGEST_SCALE).map((worth, i) => step(i + 1, `${worth}`.replace("-", "−"))),
    trekPoints.length > LONGEST_SCALE ? step("…", "…") : step(say("more"), signed(trekExtra)),
  );
}
