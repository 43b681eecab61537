/** The sandbox's controls. Each request names just what changes, and Python makes the rest fit. */
import { button, html } from "../shell/dom.js";
import { amount, choice, labelled, withEntry } from "../shell/fields.js";
import { badge, nameOf } from "../shell/players.js";
import { called, say } from "../shell/say.js";
import { emblemIcon } from "./emblems.js";
import { Finder } from "./finder.js";
import { ItineraryForm } from "./itinerary_form.js";
import { COLUMNS, itinerary, points, signed } from "./pieces.js";
import { place } from "./seats.js";

/** @import { Shell } from "../shell/types.js" */
/** @import { Choice } from "./finder.js" */
/** @import { Offer, Setup, View } from "./types.js" */
/** @typedef {View & {setup: Setup}} SandboxView */

const MOST = 1_000_000;

export class Sandbox {
  /** @param {Shell} shell @param {() => SandboxView} now */
  constructor(shell, now) {
    this.send = shell.send;
    this.now = now;
    this.finder = new Finder(shell.above, (setup) => this.set(setup));
    this.itineraryForm = new ItineraryForm();
  }

  /** @param {object} setup */
  set(setup) {
    this.send({ type: "set", setup });
  }

  /** @param {string} command */
  edit(command) {
    this.send({ type: "edit", command });
  }

  /** @param {Offer} offer */
  replace({ source, label, card: lying }) {
    if (source === "ancestor") return;
    this.finder.open(this.now(), {
      key: `take ${source}`,
      title: source === "deck" ? say("The top of the deck") : label,
      present: lying ? [lying.id.toLowerCase()] : [],
      other: ["", source === "deck" ? say("The deck is used up") : say("Leave a gap")],
      choose: (card) => this.set(source === "deck" ? { deck: card } : { display: { [source]: card } }),
    });
  }

  /** @param {number[]} numbers of players that may play */
  options(numbers) {
    const { setup, days, score, order } = this.now();
    /** @type {[string, string][]} */
    const sizes = numbers.map((n) => [`${n}`, `${n}`]);
    return [
      labelled(say("Players"), choice("sandbox players", say("Players"), sizes, `${score.length}`, (n) => this.set({ players: Number(n) }))),
      labelled(say("Day"), amount("day", say("Day"), setup.day, [1, days], (day) => this.set({ day }))),
      labelled(say("Ancestors left"), amount("ancestors", say("Ancestors left"), setup.ancestors, [0, MOST], (ancestors) => this.set({ ancestors }))),
      html("span", { class: "ts-field", "data-order": order.join(" ") }, say("Order"), ...order.map(badge)),
    ];
  }

  /** @param {Record<string, string>} counterTitles */
  seats(counterTitles) {
    const view = this.now();
    return view.score.map((score, seat) =>
      place(
        view,
        seat,
        html("div", { class: "ts-row tr-standing" }, badge(nameOf(seat)), html("strong", { class: "tr-score" }, points(score))),
        html("div", { class: "ts-form tr-settings" }, ...this.numbers(view, seat, counterTitles)),
        html("div", { class: "tr-holdings" }, this.itineraries(view, seat), this.treks(view, seat)),
      ),
    );
  }

  /** @param {SandboxView} view @param {number} seat @param {Record<string, string>} counterTitles */
  numbers({ setup, dayHours }, seat, counterTitles) {
    const who = nameOf(seat);
    /** @param {"clock" | "crystals" | "points" | "punctual"} key @param {string} label @param {[number, number]} range */
    const field = (key, label, range) =>
      labelled(label, amount(`${key} ${who}`, `${label}: ${called(who)}`, setup[key][seat], range, (n) => this.set({ [key]: { [who]: n } })));
    const stack = setup.order.filter((name) => setup.clock[Number(name.slice(1)) - 1] === setup.clock[seat]);
    const top = { disabled: stack[0] === who, title: say("Of watches on one hour, the top one moves first.") };
    return [
      field("clock", say("Watch"), [0, dayHours]),
      button(`top ${who}`, () => this.edit(`top ${who}`), top, say("Put on top")),
      field("crystals", say("Crystals"), [0, MOST]),
      field("points", say("Points earned"), [-MOST, MOST]),
      field("punctual", say("of them for punctuality"), [-MOST, MOST]),
      ...Object.entries(setup.counters ?? {}).map(([name, counts]) =>
        labelled(counterTitles[name], amount(`counter ${name} ${who}`, `${counterTitles[name]}: ${called(who)}`, counts[seat], [-MOST, MOST], (n) => this.set({ counters: { [name]: { [who]: n } } }))),
      ),
    ];
  }

  /** @param {SandboxView} view @param {number} seat */
  itineraries(view, seat) {
    const [who, { setup }, plan] = [nameOf(seat), view, view.itineraries[seat]];
    const all = [...(view.choices?.itineraries ?? [])].sort((a, b) => a[1].localeCompare(b[1]));
    /** A click covers its column down to that space, or uncovers it from there. @param {string} column @param {number} depth */
    const cover = (column, depth) => {
      const space = setup.tokens[seat][COLUMNS.findIndex((each) => each === column)] + depth;
      const act = () => this.edit(`tokens ${who} ${column} ${depth < 0 ? space : space + 1}`);
      return { key: `token ${who} ${column} ${space + 1}`, label: `${called(who)}: ${view.names[column]} ${space + 1}`, act };
    };
    /** @param {number} i @param {string} id */
    const hold = (i, id) => {
      const hand = this.now().setup.unused[seat];
      this.set({ unused: { [who]: withEntry(hand.map((other) => (other === id ? hand[i] : other)), i, id) } });
    };
    /** @param {string} key @param {string} label @param {typeof plan} old */
    const typed = (key, label, old) => {
      const accept = (/** @type {string} */ name, /** @type {string[][]} */ rows) => this.set({ itineraries: { [name]: rows }, plans: { [who]: name } });
      return button(`${key} ${who}`, () => this.itineraryForm.open(this.now(), old, accept), { class: "tr-add" }, label);
    };
    const today = say("Today's itinerary");
    return html(
      "div",
      { class: "tr-plan tr-editing" },
      choice(`plan ${who}`, `${today}: ${called(who)}`, [["", say("No itinerary yet")], ...all], setup.plans[seat], (id) => this.set({ plans: { [who]: id } })),
      plan && itinerary(plan, view.tokens[seat], cover),
      plan && typed("correct itinerary", `✎ ${say("Correct it")}`, plan),
      typed("new itinerary", `+ ${say("Type one in")}`, null),
      setup.unused[seat].length > 0 && html("em", {}, say("Unused itineraries: {n}", { n: setup.unused[seat].length })),
      ...setup.unused[seat].map((id, i) => choice(`unused ${who} ${i + 1}`, say("{who}'s unused itinerary {n}", { who, n: i + 1 }), all, id, (next) => hold(i, next))),
    );
  }

  /** @param {SandboxView} view @param {number} seat */
  treks({ journeys }, seat) {
    const who = nameOf(seat);
    /** @param {number} number of a trek, from 0 @param {string} label */
    const adder = (number, label) => {
      const key = `extend ${who} ${number + 1}`;
      /** @param {Choice} card */
      const choose = (card) => {
        // A card that lies in another of the player's treks leaves that one.
        const treks = [...this.now().setup.treks[seat], []].map((trek) => trek.filter((id) => id === "ancestor" || id !== `${card}`.toLowerCase()));
        this.set({ treks: { [who]: treks.map((trek, i) => (i === number ? [...trek, card] : trek)).filter((trek) => trek.length) } });
      };
      const title = say("A card for {who}'s trek", { who });
      return button(key, () => this.finder.open(this.now(), { key, title, present: this.now().setup.treks[seat][number] ?? [], other: ["ancestor", say("An ancestor")], choose }), { class: "tr-add" }, `+ ${label}`);
    };
    const rows = journeys[seat].map(({ cards, points: worth }, number) => {
      const stops = cards.map((card, i) => {
        const name = card.year === null ? `${card.id} ${number + 1} ${i + 1}` : card.id;
        const label = say("Remove {card}", { card: card.title });
        return button(`drop ${who} ${name}`, () => this.edit(`drop ${who} ${name}`), { title: label, "aria-label": label }, emblemIcon(card), card.shortDate, html("span", { class: "ts-quiet" }, "×"));
      });
      return html("div", { class: "tr-chain" }, html("strong", {}, signed(worth)), ...stops, adder(number, say("Card")));
    });
    return html("div", { class: "tr-chains" }, html("em", {}, say("Treks, oldest first")), ...rows, html("div", {}, adder(rows.length, say("New trek"))));
  }
}
