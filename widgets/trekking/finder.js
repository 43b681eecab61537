/** Choosing a card in the sandbox: found by its title or year, or typed in. Any card can be corrected here. */
import { button, capital, fill, html } from "../shell/dom.js";
import { labelled } from "../shell/fields.js";
import { say } from "../shell/say.js";
import { emblemIcon } from "./emblems.js";
import { REWARDS, token } from "./pieces.js";

/** @import { Listed, Reward, View } from "./types.js" */
/** @typedef {string | {title: string, year: string, hours: number, rewards: Reward[]}} Choice an id, or a new card */
/**
 * @typedef {object} Vacancy the place for which a card is sought
 * @property {string} key of the control that asked, which gets the focus back
 * @property {string} title
 * @property {string[]} present the ids of the cards that lie there, which are listed first
 * @property {[Choice, string]} other what can be chosen instead of a card, and its label
 * @property {(choice: Choice) => void} choose
 */

const MOST_SHOWN = 12;

/** @param {string} text */
const plain = (text) => text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "");

/** @param {string} key @param {string} name @param {import("../shell/dom.js").Attributes} more */
const field = (key, name, more) => /** @type {HTMLInputElement} */ (html("input", { type: "text", "data-key": key, "aria-label": name, ...more }));

/** @param {Listed[]} cards @param {string} query */
function matching(cards, query) {
  const words = plain(query).split(/\s+/).filter(Boolean);
  const found = cards.filter(({ id, title, date, year }) => words.every((word) => plain(`${id} ${title} ${date} ${year}`).includes(word)));
  const exact = (/** @type {Listed} */ card) => Number(`${Math.abs(card.year ?? 0)}` === words[0]?.replace("-", ""));
  return found.sort((a, b) => exact(b) - exact(a) || (a.year ?? 0) - (b.year ?? 0));
}

export class Finder {
  /** @param {HTMLElement} table holds the controls that ask for a card @param {(setup: object) => void} set */
  constructor(table, set) {
    this.set = set;
    this.table = table;
    this.element = html("div", { class: "tr-finder", role: "group", hidden: true });
    this.results = html("div", { class: "tr-results" });
    this.form = html("div");
    this.purse = html("span", { class: "ts-field" });
    /** @type {Vacancy | null} */
    this.vacancy = null;
    /** Whether a choice is on its way to Python. What was typed stays until that is accepted. */
    this.sent = false;
  }

  close() {
    const [key, focused] = [this.vacancy?.key ?? "", this.element.contains(document.activeElement)];
    [this.vacancy, this.sent, this.element.hidden] = [null, false, true];
    const opener = this.table.closest(".timesim")?.querySelector(`[data-key="${CSS.escape(key)}"]`);
    if (focused && opener instanceof HTMLElement) opener.focus();
    this.element.replaceChildren();
  }

  /** @param {Choice} choice */
  choose(choice) {
    this.sent = true;
    this.vacancy?.choose(choice);
  }

  /** @param {View} view @param {Vacancy} vacancy */
  open(view, vacancy) {
    [this.vacancy, this.sent, this.element.hidden] = [vacancy, false, false];
    const search = field("find card", say("Title or year"), {
      class: "tr-wide",
      placeholder: say("Title or year"),
      oninput: () => {
        this.list(view, search.value);
        // What is not found is likely to be the new card's.
        this.edit(view, /^-?\d/.test(search.value) ? { date: search.value } : { title: search.value });
      },
      onkeydown: (event) => event.key === "Enter" && search.value.trim() && (this.results.querySelector("button")?.click() ?? (this.sent || this.form.querySelector("input")?.focus())),
    });
    const [other, label] = vacancy.other;
    this.element.setAttribute("aria-label", vacancy.title);
    this.element.replaceChildren(
      html("div", { class: "ts-form" }, html("strong", {}, vacancy.title), search, button("other card", () => this.choose(other), {}, label), button("close finder", () => this.close(), {}, say("Cancel"))),
      this.results,
      this.form,
    );
    this.list(view, "");
    this.edit(view, {});
    search.focus();
    this.element.scrollIntoView({ block: "nearest" });
  }

  /** The form for a new card, or with an id for that card's correction. @param {View} view @param {Partial<Listed>} card */
  edit(view, card) {
    const title = field("new title", say("Title"), { required: true, maxlength: 200, class: "tr-wide", value: card.title });
    const year = field("new year", say("Year"), { required: true, size: 14, placeholder: say("44 BCE"), value: card.date });
    const hours = field("new hours", say("Hours"), { type: "number", required: true, value: card.hours ?? 3, min: 1, max: 100 });
    const rewards = [...(card.rewards ?? [])];
    const enter = () => {
      if (![title, year, hours].every((input) => input.reportValidity())) return;
      const typed = { title: title.value, year: year.value, hours: hours.valueAsNumber, rewards };
      if (!card.id) return this.choose(typed);
      this.sent = true;
      // A title that is only shown in translation stays as it is.
      this.set({ cards: { [card.id]: { ...typed, title: typed.title === card.title ? undefined : typed.title } } });
    };
    this.form.replaceChildren(
      html(
        "div",
        { class: "ts-form tr-new", onkeydown: (event) => event.key === "Enter" && event.target instanceof HTMLInputElement && enter() },
        html("strong", {}, card.id ? say("What does the card say?") : say("Not in the deck? Type it in.")),
        ...[labelled(say("Title"), title), labelled(say("Year"), year), labelled(say("Hours"), hours), this.purse],
        button("add card", enter, { class: "ts-main" }, card.id ? say("Correct this card") : say("Add this card")),
      ),
    );
    this.count(view, rewards);
    if (card.id) title.focus();
  }

  /** @param {View} view @param {string} query */
  list(view, query) {
    const { choices, setup } = view;
    const used = new Set([...(setup?.display ?? []), setup?.deck, ...(setup?.treks.flat(2) ?? [])]);
    const here = (/** @type {Listed} */ card) => Number(!query && this.vacancy?.present.includes(card.id.toLowerCase()));
    const found = matching(choices?.cards ?? [], query).sort((a, b) => here(b) - here(a));
    const entries = found.slice(0, MOST_SHOWN).map((card) => {
      const moves = !here(card) && used.has(card.id.toLowerCase()) && html("small", { class: "ts-quiet" }, say("moves here"));
      const choose = button(`choose ${card.id}`, () => this.choose(card.id), {}, emblemIcon(card), html("strong", {}, card.date), html("span", {}, card.title || card.id), moves);
      const about = { title: say("Correct this card"), "aria-label": `${say("Correct this card")}: ${card.title}` };
      return html("div", { class: "tr-result" }, choose, button(`correct ${card.id}`, () => this.edit(view, card), about, "✎"));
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
