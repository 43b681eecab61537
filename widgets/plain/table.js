/** The plain table, for any game that has none of its own: the parts, the moves, and the players. */
import { button, classes, fill, html } from "../shell/dom.js";
import { amount, choice } from "../shell/fields.js";
import { badge, colourOf, nameOf, showChanges } from "../shell/players.js";
import { say } from "../shell/say.js";
import { cards, chips, grid, token, written } from "./pieces.js";

/** @import { Frame, Mount, Shell } from "../shell/types.js" */
/** @import { Group, Part, Scene, Verb, View } from "./types.js" */

const MOST_DIMMED = 16; // of a verb with more moves, only the legal ones are shown

/** @param {any} values @param {number[]} place */
const entry = (values, place) => place.reduce((inner, i) => inner?.[i], values);

/** @param {any} values @param {number[]} place @param {unknown} value @returns {any} */
const replaced = (values, [first, ...rest], value) =>
  first === undefined ? value : values.map((/** @type {any} */ old, /** @type {number} */ i) => (i === first ? replaced(old, rest, value) : old));

/** The sandbox's field for one entry. @param {Shell} shell @param {View} view @param {Part} part @param {number[]} place @param {string} name */
function field(shell, view, part, place, name) {
  const [key, value] = [[part.name, ...place].join(" "), entry(view[part.name], place)];
  const change = (/** @type {unknown} */ to) => shell.send({ type: "set", setup: { [part.name]: replaced(view[part.name], place, to) } });
  if (!part.words) return amount(key, name, value, part.limits, change);
  return choice(key, name, ["", ...view.plain.labels[part.words]].map((word) => [word, word || "–"]), value, change);
}

/** The shared parts. Verbs that are offered on them are taken out of `verbs`. @param {Scene} scene @param {Set<Verb>} verbs */
function shared(scene, verbs) {
  return scene.view.plain.table.map((group) => {
    if (!group.axes.length) return html("div", { class: "pl-tokens" }, ...group.parts.map((part) => token(scene, part, [])));
    const fitting = [...verbs].filter((verb) => `${verb.axes}` === `${group.axes}`);
    const offered = group.axes.length === 1 ? fitting : fitting.slice(0, 1);
    for (const verb of offered) verbs.delete(verb);
    return group.axes.length === 1 ? cards(scene, group, offered) : grid(scene, group, [], offered[0]);
  });
}

/** @param {Scene} scene @param {Verb} verb */
function verbButtons({ view, control }, { title, help, axes, moves }) {
  if (!axes.length) return control(moves[0], { title: help }, title);
  const legal = new Set(view.plain.legal);
  const shown = moves.filter((move) => moves.length <= MOST_DIMMED || legal.has(move));
  const options = shown.map((move) => control(move, { title: help, "aria-label": move }, move.slice(title.length + 1)));
  return shown.length > 0 && html("div", { class: "pl-verb" }, html("strong", {}, title), ...options);
}

/** @param {Scene} scene @param {Group} group @param {number} seat */
function possessions(scene, group, seat) {
  const open = group.parts.filter((part) => scene.view[part.name][seat] !== null);
  const covered = group.parts.filter((part) => !open.includes(part)).map((part) => html("div", { class: "ts-quiet" }, `${part.title} (${say("hidden")})`));
  if (!open.length) return covered;
  if (group.axes.length === 2) return [grid(scene, { ...group, parts: open }, [seat]), ...covered];
  if (group.axes.length === 1) return [...open.map((part) => chips(scene, group.axes[0], part, seat)), ...covered];
  return [html("div", { class: "pl-tokens" }, ...open.map((part) => token(scene, part, [seat]))), ...covered];
}

/** @param {Scene} scene @param {number} seat @param {(() => void) | false} explain */
function place(scene, seat, explain) {
  const { view } = scene;
  const [name, score] = [nameOf(seat), view.plain.scores[seat]];
  const active = view.over ? view.winners.includes(name) : view.turn === name;
  return html(
    "div",
    { class: classes("ts-seat pl-seat", active && "ts-active"), style: `--seat: ${colourOf(seat)}`, "data-seat": name },
    html(
      "div",
      { class: "ts-row pl-standing" },
      badge(name),
      explain ? button(`score ${name}`, explain, { class: "ts-link pl-score" }, score) : html("span", { class: "pl-score" }, score),
      html("span", { class: "ts-change" }),
    ),
    ...view.plain.seats.flatMap((group) => possessions(scene, group, seat)),
  );
}

/** @type {Mount} */
export function mount(shell) {
  /** @type {View | null} the position before the last move, if that is to be pointed out */
  let before = null;
  /** @type {View | null} */
  let shown = null;
  let considered = "";
  const [table, moves, players] = ["pl-table", "pl-moves", "ts-seats pl-seats"].map((name) => html("div", { class: name }));
  shell.above.append(table, moves);
  shell.below.append(players);

  /** @param {string} move */
  const consider = (move) => shell.foresee((considered = move));

  /** @param {Frame} frame @returns {Scene} */
  function sceneOf(frame) {
    /** @type {View} */
    const view = frame.view;
    const legal = new Set(view.plain.legal);
    const watching = Boolean(frame.replay || frame.sandbox);
    const idle = watching || frame.idle || Boolean(frame.botTurn);
    return {
      view,
      editing: Boolean(frame.sandbox),
      at: (part, at) => entry(view[part.name], at),
      value(part, at, name) {
        if (frame.sandbox) return field(shell, view, part, at, name);
        const [now, was] = [view, before ?? view].map((each) => entry(each[part.name], at));
        return html("span", { class: classes("pl-value", was !== undefined && was !== null && was !== now && "pl-new") }, written(view, part, now));
      },
      control(move, look, ...content) {
        if (watching) return html("div", { class: look.class, hidden: !look.class }, ...content);
        // A finger cannot hover, so its first tap shows what the move would do.
        const play = () => idle || (shell.byTouch() && considered !== move && legal.has(move) ? consider(move) : shell.play(move));
        const [point, leave] = [move, ""].map((each) => () => idle || shell.byTouch() || consider(each));
        const tone = classes(look.class, legal.has(move) && !idle ? "pl-legal" : "ts-dim");
        return button(move, play, { ...look, class: tone, onpointerenter: point, onfocus: point, onpointerleave: leave, onblur: leave }, ...content);
      },
    };
  }

  return {
    cancel: () => consider(""),
    label: (option) => [option],
    whyText: () => say("Click a score to see where it comes from."),
    draw(frame, animate) {
      [before, shown] = [animate ? shown : frame.view === shown ? before : null, frame.view];
      considered = "";
      const scene = sceneOf(frame);
      const { plain, round, turn, score } = scene.view;
      const verbs = new Set(frame.sandbox ? [] : plain.verbs);
      const explains = !frame.replay && !frame.sandbox && frame.may.includes("explain");
      fill(shell.progress, say("Round {n}", { n: round }));
      fill(table, ...shared(scene, verbs));
      const skip = plain.legal.includes(plain.skip) && scene.control(plain.skip, {}, say("Skip the turn"));
      fill(moves, ...(frame.replay || frame.sandbox ? [] : [...[...verbs].map((verb) => verbButtons(scene, verb)), skip]));
      fill(players, ...score.map((_, seat) => place(scene, seat, explains && (() => shell.send({ type: "explain", subject: `score ${nameOf(seat)}` })))));
      shell.hint(frame.sandbox ? say("Change any number or word on the table.") : say("{who}: choose a move. Point at one to see what it would do.", { who: turn }));
    },
    foresee(foresight) {
      showChanges(players, foresight);
      for (const each of shell.above.querySelectorAll("button")) each.classList.toggle("pl-meant", each.dataset.key === foresight?.move);
    },
    summary: ({ steps }) => [steps.map((step) => step.text).join(" ")],
  };
}
