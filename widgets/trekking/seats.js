/** Each player's place: score, crystals and itinerary. */
import { button, classes, html } from "../shell/dom.js";
import { badge, colourOf, nameOf } from "../shell/players.js";
import { say } from "../shell/say.js";
import { itinerary, points as pointCount, titled, token } from "./pieces.js";

/** @import { Frame, Shell } from "../shell/types.js" */
/** @import { View } from "./types.js" */

/** Sources of points that most games do not have. */
const RARE = new Set(["house_rules", "handicap"]);

/** @param {View} view @param {number} seat @param {Set<number>} opened the seats whose list is unfolded */
function unused(view, seat, opened) {
  const plans = view.unused[seat];
  const summary = say("Unused itineraries: {n}", { n: plans.length });
  if (!plans.length) return null;
  if (plans.includes(null)) return html("div", { class: "ts-quiet tr-unused" }, `${summary} (${say("hidden")})`);
  const ontoggle = (/** @type {{target: HTMLDetailsElement}} */ { target }) => (target.open ? opened.add(seat) : opened.delete(seat));
  const sheets = html("div", { class: "tr-spare" }, ...plans.map((plan) => plan && titled(plan)));
  return html("details", { class: "tr-unused", open: opened.has(seat), ontoggle }, html("summary", { class: "ts-quiet ts-hand" }, summary), sheets);
}

/** @param {View} view @param {number} seat */
function sources({ bySource, names }, seat) {
  const shown = Object.entries(bySource).filter(([source, by]) => !RARE.has(source) || by.some(Boolean));
  const rows = shown.flatMap(([source, by]) => [html("dt", {}, names[source]), html("dd", {}, `${by[seat]}`.replace("-", "−"))]);
  return html("dl", { class: "tr-sources" }, ...rows);
}

/** @param {View} view @param {number} seat @param {(Node | null | false)[]} content */
export function place(view, seat, ...content) {
  const name = nameOf(seat);
  const look = classes("ts-seat", (name === view.turn || view.winners.includes(name)) && "ts-active");
  return html("div", { class: look, style: `--seat: ${colourOf(seat)}`, "data-seat": name }, ...content);
}

/** @param {Frame} frame @param {Shell} shell @param {Set<number>} opened */
export function seats(frame, shell, opened) {
  /** @type {View} */
  const view = frame.view;
  return view.score.map((score, seat) => {
    const [name, plan] = [nameOf(seat), view.itineraries[seat]];
    const options = (view.pending.player === name && !frame.idle && view.pending.options) || [];
    /** @param {string} column @param {number} depth */
    const wild = (column, depth) => {
      const move = `wild ${column}`;
      const label = say("Place the wild token on {column}", { column: view.names[column] });
      return depth === 0 && options.includes(move) ? { key: `space ${column}`, label, act: () => shell.play(move) } : null;
    };
    const total = html("strong", { class: "tr-score" }, pointCount(score));
    const ask = () => shell.send({ type: "explain", subject: `score ${name}` });
    return place(
      view,
      seat,
      html(
        "div",
        { class: "ts-row tr-standing" },
        badge(name),
        frame.replay ? total : button(`score ${name}`, ask, { class: "ts-link", title: say("Click for the sum.") }, total),
        html("span", { class: "ts-stat" }, token("crystal"), view.crystals[seat]),
        html("span", { class: "tr-gain" }, html("span", { class: "ts-change" })),
      ),
      html(
        "div",
        { class: "tr-holdings" },
        plan ? titled(plan, itinerary(plan, view.tokens[seat], wild)) : html("em", { class: "tr-plan ts-quiet" }, say("No itinerary yet")),
        sources(view, seat),
      ),
      unused(view, seat, opened),
    );
  });
}
