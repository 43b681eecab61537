/** Choosing a card in the sandbox: found by its title or year, or typed in. */
import { button, capital, fill, html } from "../shell/dom.js";
import { labelled } from "../shell/fields.js";
import { say } from "../shell/say.js";
import { emblemIcon } from "./emblems.js";
import { REWARDS, token } from "./pieces.js";

/** @import { Listed, Reward, View } from "./types.js" */
/** @typedef {string | {title: string, year: string, hours: number, rewards: Reward[]}} Choice an id, or a new card */
/**
 * @typedef {object} Wish
 * @property {string} key of the control that asked, which gets the focus back
 * @property {string} title
 * @property {[Choice, string]} other what can be chosen instead of a card, and its label
 * @property {(choice: Choice) => void} choose
 */

const MOST_SHOWN = 12;

/** @param {string} text */
const plain = (text) => text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "");

/** @param {Listed[]} cards @param {string} query */
function matching(cards, query) {
  const words = plain(query).split(/\s+/).filter(Boolean);
  const found = cards.filter(({ id, title, date, year }) => words.every((word) => plain(`${id} ${title} ${date} ${year}`).includes(word)));
  const exact = (/** @type {Listed} */ card) => Number(`${Math.abs(card.year ?? 0)}` === words[0]?.replace("-", ""));
  return found.sort((a, b) => exact(b) - exact(a) || (a.year ?? 0) - (b.year ?? 0));
}

export class Finder {
  /** @param {HTMLElement} table holds the controls that ask for a card */
  constructor(table) {
    this.table = table;
    this.element = html("div", { class: "tr-finder", role: "group", hidden: true });
    this.results = html("div", { class: "tr-results" });
    this.purse = html("span", { class: "ts-field" });
    /** @type {Wish | null} */
    this.wish = null;
    /** Whether a choice is on its way to Python. What was typed stays until that is accepted. */
    this.sent = false;
  }

  close() {
    const [key, focused] = [this.wish?.key ?? "", this.element.contains(document.activeElement)];
    [this.wish, this.sent, this.element.hidden] = [null, false, true];
    const opener = this.table.closest(".timesim")?.querySelector(`[data-key="${CSS.escape(key)}"]`);
    if (focused && opener instanceof HTMLElement) opener.focus();
    this.element.replaceChildren();
  }

  /** @param {Choice} choice */
  choose(choice) {
    this.sent = true;
    this.wish?.choose(choice);
  }

  /** @param {View} view @param {Wish} wish */
  open(view, wish) {
    [this.wish, this.sent, this.element.hidden] = [wish, false, false];
    /** @param {string} key @param {string} name @param {import("../shell/dom.js").Attributes} more */
    const field = (key, name, more) => /** @type {HTMLInputElement} */ (html("input", { type: "text", "data-key": key, "aria-label": name, ...more }));
    const title = field("new title", say("Title"), { required: true, maxlength: 200, class: "tr-wide" });
    const year = field("new year", say("Year"), { required: true, size: 9, placeholder: say("44 BCE") });
    const hours = field("new hours", say("Hours"), { type: "number", required: true, value: 3, min: 1, max: 100 });
    const search = field("find card", say("Title or year"), {
      class: "tr-wide",
      placeholder: say("Title or year"),
      oninput: () => {
        this.list(view, search.value);
        // What is not found is likely to be the new card's.
        [title.value, year.value] = /^-?\d/.test(search.value) ? ["", search.value] : [search.value, ""];
      },
      onkeydown: (event) => event.key === "Enter" && search.value.trim() && (this.results.querySelector("button")?.click() ?? (this.sent || title.focus())),
    });
    /** @type {Reward[]} */
    const rewards = [];
    const add = () => [title, year, hours].every((input) => input.reportValidity()) && this.choose({ title: title.value, year: year.value, hours: hours.valueAsNumber, rewards });
    const [other, label] = wish.other;
    this.element.setAttribute("aria-label", wish.title);
    this.element.replaceChildren(
      html("div", { class: "ts-form" }, html("strong", {}, wish.title), search, button("other card", () => this.choose(other), {}, label), button("close finder", () => this.close(), {}, say("Cancel"))),
      this.results,
      html(
        "div",
        { class: "ts-form tr-new", onkeydown: (event) => event.key === "Enter" && event.target instanceof HTMLInputElement && add() },
        html("strong", {}, say("Not in the deck? Type it in.")),
        ...[labelled(say("Title"), title), labelled(say("Year"), year), labelled(say("Hours"), hours), this.purse],
        button("add card", add, { class: "ts-main" }, say("Add this card")),
      ),
    );
    this.list(view, "");
    this.count(view, rewards);
    search.focus();
    this.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {View} view @param {string} query */
  list({ choices, setup }, query) {
    const used = new Set([...(setup?.display ?? []), setup?.deck, ...(setup?.treks.flat(2) ?? [])]);
    const found = matching(choices?.cards ?? [], query);
    const entries = found.slice(0, MOST_SHOWN).map((card) => {
      const moves = used.has(card.id.toLowerCase()) && html("small", { class: "ts-quiet" }, say("moves here"));
      return button(`choose ${card.id}`, () => this.choose(card.id), {}, emblemIcon(card), html("strong", {}, card.date), html("span", {}, card.title || card.id), moves);
    });
    const rest = found.length > MOST_SHOWN && say("and {n} more: type to narrow them down", { n: found.length - MOST_SHOWN });
    fill(this.results, ...entries, html("span", { class: "ts-quiet", role: "status" }, found.length ? rest : say("No card of the deck fits.")));
  }

  /** Each click adds a reward, and one more than three takes them all off. @param {View} view @param {Reward[]} rewards */
  count(view, rewards) {
    const buttons = REWARDS.map((reward) => {
      const n = rewards.filter((each) => each === reward).length;
      const more = () => {
        rewards.splice(0, Infinity, ...(n < 3 ? [...rewards, reward] : rewards.filter((each) => each !== reward)));
        this.count(view, rewards);
      };
      const name = capital(view.names[reward]);
      return button(`reward ${reward}`, more, { "aria-pressed": n > 0, "aria-label": `${name}: ${n}`, title: name }, token(reward), n);
    });
    fill(this.purse, say("Rewards"), ...buttons);
  }
}
