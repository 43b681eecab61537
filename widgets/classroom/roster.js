/** On the teacher's page: the pupils with their steps, and the tables with their positions. */
import { button, classes, fill, html } from "../shell/dom.js";
import { choice, labelled, toggle, words } from "../shell/fields.js";
import { colourOf } from "../shell/players.js";
import { say, sayNumber } from "../shell/say.js";
import { question } from "./question.js";
import { emblem, nickname } from "./seating.js";

/** @import { Connection } from "./connection.js" */
/**
 * @typedef {{number: number, name: string, here: boolean, where: string, step?: number, finished?: boolean[],
 *   claims?: {number: number, name: string}}} Pupil
 * @typedef {{code: string, title: string, shared: boolean, seats: import("./seating.js").Seat[], scores: number[],
 *   decider: number | null, winners: string[], played: number, standing: string}} Table
 */

/** @param {Pupil[]} pupils @returns {[string, string][]} */
const options = (pupils) => pupils.map(({ number, name }) => [`${number}`, name]);

/**
 * While a row is edited, all rows keep their places and new ones come last. A row that moved would
 * be drawn anew, without its half-typed text or its open menu.
 * @template Row
 * @param {(row: Row) => unknown} keyOf @returns {(rows: Row[], editing: unknown) => Row[]}
 */
function steady(keyOf) {
  /** @type {Row[]} */
  let shown = [];
  return (rows, editing) => {
    const held = rows.some((row) => keyOf(row) === editing) ? shown : [];
    shown = [...new Map([...held, ...rows].map((row) => [keyOf(row), row])).values()];
    return shown;
  };
}

/** @param {Connection} connection @param {HTMLElement} el @returns {(pupils: Pupil[]) => void} */
export function pupilList(connection, el) {
  let [editing, device] = [0, ""];
  const inOrder = steady((/** @type {Pupil} */ pupil) => pupil.number);

  /** @param {Pupil[]} pupils */
  function draw(pupils) {
    /** @param {number} number */
    function edit(number) {
      [editing, device] = [editing === number ? 0 : number, ""];
      draw(pupils);
    }
    /** @param {Pupil} pupil */
    function editor({ number: pupil, name }) {
      /** @type {[string, string][]} */
      const others = [["", "…"], ...options(pupils.filter((other) => other.here && other.number !== pupil))];
      const handOver = () => {
        connection.send({ type: "hand_over", pupil, device_of: Number(device) });
        edit(pupil);
      };
      const asked = say("Goes on at the device of");
      return html(
        "div",
        { class: "line cl-editor" },
        labelled(say("Nickname"), words("nickname", say("Nickname"), name, (text) => connection.send({ type: "rename", pupil, name: text }))),
        labelled(asked, choice("device", asked, others, device, (other) => ((device = other), draw(pupils)))),
        button("hand over", handOver, { class: "press", disabled: !device }, say("Hand over")),
      );
    }
    /** @param {Pupil} pupil */
    function row(pupil) {
      const { number, name, here, where, step, finished = [], claims } = pupil;
      const letIn = () => connection.send({ type: "hand_over", pupil: claims?.number, device_of: number, claimed: true });
      const marks = finished.map((done, n) => html("span", { class: classes(done && "done"), "aria-current": n + 1 === step && "step" }, n + 1));
      return html(
        "li",
        { class: classes(!here && "cl-away"), "data-key": `pupil ${number}` },
        button(`edit ${number}`, () => edit(number), { class: "link", "aria-expanded": editing === number }, nickname(name)),
        html("span", { class: "cl-where" }, here ? where : `${say("away")} · ${where}`),
        html("span", { class: "cl-marks" }, ...marks),
        editing === number && editor(pupil),
        claims && html("div", { class: "line cl-claim" }, say("Wants to go on as {name}.", claims), button("let in", letIn, { class: "press" }, say("Allow it"))),
      );
    }
    const here = pupils.filter((pupil) => pupil.here).length;
    fill(
      el,
      html("h2", {}, say("Pupils"), html("small", {}, say("{here} of {all} are here", { here, all: pupils.length }))),
      pupils.length ? html("ul", { class: "cl-list cl-pupils" }, ...inOrder(pupils, editing).map(row)) : html("p", { class: "cl-quiet" }, say("Nobody is here yet.")),
    );
  }
  return draw;
}

/** @param {Connection} connection @param {HTMLElement} el @param {string} home @returns {(tables: Table[], pupils: Pupil[]) => void} */
export function tableList(connection, el, home) {
  /** `closing` is a table's code, or "all". */
  let [editing, closing, pictures] = ["", "", false];
  const inOrder = steady((/** @type {Table} */ table) => table.code);

  /** @param {Table[]} tables @param {Pupil[]} pupils */
  function draw(tables, pupils) {
    /** @param {string} which @param {string} label */
    const closer = (which, label) => button(`close ${which}`, () => ((closing = which), draw(tables, pupils)), { class: "link" }, label);
    /** @param {Table[]} doomed */
    const sure = (doomed) =>
      question(say("The players go to the start page, and cannot play on. Their moves stay in the results."), say("Close"), (yes) => {
        if (yes) connection.send({ type: "close", tables: doomed.map(({ code }) => code) });
        closing = "";
        draw(tables, pupils);
      });
    /** @param {Table} table @param {number} place */
    function seatRow({ code, seats, scores, decider, winners }, place) {
      const { seat, name, pupil, bot, here } = seats[place];
      /** @type {[string, string][]} */
      const takers = [["", "…"], ["0", say("a bot")], ...options(pupils)];
      const handTo = (/** @type {string} */ to) => to && connection.send({ type: "seat", table: code, seat, pupil: Number(to) });
      const share = Math.max(scores[place], 0) / Math.max(1, ...scores);
      return html(
        "li",
        { class: classes(!here && "cl-away", place === decider && "cl-decides"), style: `--seat: ${colourOf(place)}; --share: ${share}` },
        emblem(seat),
        editing === code
          ? choice(`seat ${seat}`, say("Who plays in seat {n}", { n: place + 1 }), takers, bot ? "0" : `${pupil ?? ""}`, handTo)
          : html("span", {}, name ? nickname(name) : say("free"), name && !here && html("small", {}, ` (${say("away")})`)),
        html("small", {}, winners.includes(seat) ? `★ ${say("wins")}` : place === decider ? say("to play") : ""),
        html("b", {}, scores[place]),
      );
    }
    /** @param {Table} table */
    function card(table) {
      const { code, title, shared, seats, played, standing } = table;
      const edit = () => ((editing = editing === code ? "" : code), draw(tables, pupils));
      return html(
        "article",
        { class: "cl-table", "data-key": `table ${code}` },
        html("h3", {}, shared && html("span", { class: "code", translate: "no" }, `${code} `), html("span", { translate: "no" }, title)),
        html("p", { class: "cl-quiet" }, [standing, sayNumber("{n} move", "{n} moves", played)].filter(Boolean).join(" · ")),
        html("ul", { class: "cl-list" }, ...seats.map((_, place) => seatRow(table, place))),
        html(
          "div",
          { class: "line" },
          html("a", { href: `${home}watch/${code}`, target: "_blank" }, say("Show the game")),
          html("a", { href: `${home}teacher/games/${code}.toml` }, say("Download")),
          shared && button("seats", edit, { class: "link", "aria-expanded": editing === code }, say("Change the seats")),
          shared && closer(code, say("Close the table")),
        ),
        closing === code && sure([table]),
        pictures && html("div", { class: "cl-picture" }, html("iframe", { src: `${home}watch/${code}?bare=yes`, title, loading: "lazy", inert: true })),
      );
    }
    const show = toggle("pictures", say("Show the boards"), pictures, (on) => ((pictures = on), draw(tables, pupils)));
    const closable = tables.filter((table) => table.shared);
    fill(
      el,
      html("h2", {}, say("Tables"), tables.length > 0 && html("small", { class: "line" }, closable.length > 1 && closer("all", say("Close all tables")), show)),
      html("div", { hidden: closing !== "all" }, closing === "all" && sure(closable)),
      tables.length ? html("div", { class: classes("cl-tables", pictures && "cl-wide") }, ...inOrder(tables, editing || closing).map(card)) : html("p", { class: "cl-quiet" }, say("Nobody is playing.")),
    );
  }
  return draw;
}
