/** The sandbox's controls, in place of the players and the tray. */
import { button, classes, html } from "../shell/dom.js";
import { amount, choice, labelled, toggle } from "../shell/fields.js";
import { badge, colourOf, nameOf } from "../shell/players.js";
import { called, say } from "../shell/say.js";
import { tileOf } from "./aim.js";
import { cellName } from "./cells.js";
import { tool, toolGroups } from "./panels.js";
import { cardIcon, coinIcon, pawnIcon, pickIcon, terrainIcon, tileIcon } from "./pieces.js";

/** @import { Message, Send } from "../shell/types.js" */
/** @import { Controls } from "./panels.js" */
/** @import { Cell, Era, View } from "./types.js" */

export class Sandbox {
  /** @param {Send} send @param {() => void} redraw */
  constructor(send, redraw) {
    this.send = send;
    this.redraw = redraw;
    this.seat = 0;
    this.ripple = true;
    this.ruins = true;
  }

  /** @param {object} setup */
  set(setup) {
    this.send({ type: "set", setup });
  }

  /** Each request names just what changes, so that a quick second one does not undo the first. @param {string} command */
  edit(command) {
    this.send({ type: "paint", command });
  }

  /** @param {View} view @param {string} name a tool @param {Era} era @param {Cell} cell @returns {Message} */
  request(view, name, era, cell) {
    const [tile, at, player] = [tileOf(view, name), cellName(view, cell), nameOf(this.seat)];
    if (name.startsWith("paint ")) return { type: "paint", command: `paint ${at} ${name.slice(6)}` };
    let command = `${name} ${era.name} ${at} ${name.endsWith("cube") ? player : ""}`;
    if (tile) {
      const extra = era.name !== "reason" ? player : this.ruins && tile.side > 1 ? "ruin" : "";
      command = `put ${era.name} ${name} ${at} ${tile.kind === "civil" ? "" : extra}`;
    }
    return { type: "edit", command, ripple: this.ripple };
  }

  /** @param {View} view @param {Record<string, string>} counterTitles */
  seats(view, counterTitles) {
    /** @type {[string, string][]} */
    const eras = view.eras.map((era) => [era.name, era.label]);
    return view.coins.map((coins, seat) => {
      const [who, hand, pawns] = [nameOf(seat), view.hands[seat], view.setup?.pawns[seat] ?? []];
      const pick = () => {
        this.seat = seat;
        this.redraw();
      };
      const cards = view.kinds.map((kind) => {
        const [held, name] = [hand.filter((card) => card === kind).length, `${called(who)}: ${view.cardNames[kind]}`];
        return labelled(cardIcon(kind), amount(`${kind} ${who}`, name, held, [0, 30], (n) => this.edit(`hand ${who} ${kind} ${n}`)));
      });
      const places = pawns.map((era, pawn) =>
        choice(`pawn ${pawn} ${who}`, say("{who}'s pawn", { who }), eras, era, (next) => this.edit(`pawn ${who} ${pawn + 1} ${next}`)),
      );
      const wealth = amount(`coins ${who}`, say("{who}'s coins", { who }), coins, [0, 1e6], (n) => this.set({ coins: { [who]: n } }));
      const counters = Object.entries(view.setup?.counters ?? {}).map(([name, counts]) =>
        labelled(counterTitles[name], amount(`counter ${name} ${who}`, `${called(who)}: ${counterTitles[name]}`, counts[seat], [-1e9, 1e9], (n) => this.set({ counters: { [name]: { [who]: n } } }))),
      );
      return html(
        "div",
        { class: classes("ts-seat ts-form kh-settings", seat === this.seat && "ts-active"), style: `--seat: ${colourOf(seat)}`, "data-seat": who },
        button(`owner ${who}`, pick, { "aria-pressed": seat === this.seat, title: say("New buildings and cubes are {who}'s", { who }) }, badge(who)),
        labelled(coinIcon(), wealth),
        html("span", { class: "ts-field" }, ...cards),
        html("span", { class: "ts-field" }, pawnIcon(seat), ...places),
        ...counters,
      );
    });
  }

  /** @param {View} view @param {Controls} controls @param {number[]} numbers of players that may play */
  tray(view, controls, numbers) {
    const tiles = view.tiles.map(({ name, label, kind, side }) => tool(controls, name, label, tileIcon(name, kind), { side }));
    const pieces = [
      tool(controls, "remove", say("Remove"), pickIcon()),
      tool(controls, "cube", say("Add a cube"), badge(nameOf(this.seat)).children[0]),
      tool(controls, "uncube", say("Take a cube"), html("span", { class: "kh-struck" }, badge(nameOf(this.seat)).children[0])),
    ];
    const paints = [
      tool(controls, "paint plain", say("Plain"), terrainIcon(".")),
      tool(controls, "paint forest", say("Forest"), terrainIcon("f")),
      tool(controls, "paint mountain", say("Mountain"), terrainIcon("m")),
      tool(controls, "paint river", say("River"), terrainIcon("~")),
      tool(controls, "paint hamlet", say("Printed"), tileIcon("hamlet", "civil")),
    ];
    const [width, height] = [view.columns.length, view.map.length];
    /** @type {[string, string][]} */
    const sizes = numbers.map((n) => [`${n}`, `${n}`]);
    const first = view.setup?.first;
    /** @type {[string, string][]} */
    const players = view.coins.map((_, seat) => [nameOf(seat), called(nameOf(seat))]);
    const settings = html(
      "div",
      { class: "ts-form kh-options" },
      toggle("ripple", say("With the ripple"), this.ripple, (on) => (this.ripple = on)),
      toggle("ruins", say("Ruins in Reason"), this.ruins, (on) => (this.ruins = on)),
      labelled(say("Players"), choice("sandbox players", say("Players"), sizes, `${players.length}`, (n) => this.set({ players: Number(n) }))),
      labelled(say("Round"), amount("round", say("Round"), view.round, [1, view.rounds], (round) => this.set({ round }))),
      labelled(say("Turn"), choice("turn", say("Turn"), players, view.turn, (turn) => this.set({ turn }))),
      first && labelled(say("Began the round"), choice("sandbox first", say("Began the round"), players, first, (who) => this.set({ first: who }))),
      labelled(say("Width"), amount("width", say("Width"), width, [4, 32], (n) => this.edit(`resize ${n} -`))),
      labelled(say("Height"), amount("height", say("Height"), height, [4, 32], (n) => this.edit(`resize - ${n}`))),
      button("clear", () => this.edit("clear"), {}, say("Remove all buildings")),
    );
    return [...toolGroups(tiles, pieces, paints), settings];
  }
}
