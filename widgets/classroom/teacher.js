/** The teacher's page: its commands, and the parts that show the class. */
import { button, fill, html } from "../shell/dom.js";
import { choice, labelled } from "../shell/fields.js";
import { say } from "../shell/say.js";
import { ActivityPanel } from "./activities.js";
import { mountAnswers } from "./answers.js";
import { mountDecks } from "./decks.js";
import { question } from "./question.js";
import { pupilList, tableList } from "./roster.js";

/** @import { Connection } from "./connection.js" */
/** @typedef {{path: string, title: string, steps: string[], players: number[]}} Page */

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Connection} connection @param {string} home */
export function mountTeacher(connection, home) {
  /** @type {any} all that the server has told; each message holds what has changed */
  const overview = {};
  const drawCommands = commands(connection, part("commands"));
  const drawPupils = pupilList(connection, part("pupils"));
  const drawTables = tableList(connection, part("tables"), home);
  mountAnswers(connection, part("answers"), false);
  mountDecks(connection, part("decks"), home);
  mountData(connection, part("data"), home);
  fill(part("tournament"), html("h2", {}, say("The tournament")));
  const tournament = new ActivityPanel(part("tournament"), (request) => connection.send({ type: "tournament", request }));
  connection.on("overview", (changed) => {
    Object.assign(overview, changed);
    part("tournament").hidden = !overview.tournament;
    if (changed.tournament) tournament.draw(changed.tournament);
    if ("pages" in changed || "paused" in changed) drawCommands(overview.pages, overview.paused);
    if (changed.pupils) drawPupils(overview.pupils);
    if (changed.pupils || changed.tables) drawTables(overview.tables, overview.pupils);
  });
}

/** @param {Connection} connection @param {HTMLElement} el */
function commands(connection, el) {
  const chosen = { page: "", step: "", game: "", size: "" };

  /** @param {Page[]} pages @param {boolean} paused */
  function draw(pages, paused) {
    /** A menu that keeps its choice while that is on offer. @param {keyof typeof chosen} key @param {string} name @param {[string, string][]} options */
    function menu(key, name, options) {
      if (!options.some(([value]) => value === chosen[key])) chosen[key] = options[0]?.[0] ?? "";
      return options.length > 0 && choice(key, name, options, chosen[key], (value) => ((chosen[key] = value), draw(pages, paused)));
    }
    /** @param {Page[]} listed @returns {[string, string][]} */
    const titles = (listed) => listed.map(({ path, title }) => [path, title]);
    /** @param {string} path */
    const pageAt = (path) => pages.find((page) => page.path === path);

    const lessonsFirst = [...pages].sort((a, b) => Number(!a.steps.length) - Number(!b.steps.length));
    const page = menu("page", say("Page"), titles(lessonsFirst));
    const step = menu("step", say("Step"), (pageAt(chosen.page)?.steps ?? []).map((title, n) => [`${n + 1}`, `${n + 1}. ${title}`]));
    const game = menu("game", say("Game"), titles(pages.filter((each) => each.players.length)));
    const size = menu("size", say("Players"), (pageAt(chosen.game)?.players ?? []).map((n) => [`${n}`, `${n}`]));
    const send = () => connection.send({ type: "send", page: chosen.page, step: Number(chosen.step) });
    /** @param {MouseEvent} click */
    const group = ({ detail }) => detail < 2 && connection.send({ type: "group", page: chosen.game, size: Number(chosen.size) });
    /** @param {MouseEvent} click */
    const pause = ({ detail }) => detail < 2 && connection.send({ type: "pause", on: !paused });
    fill(
      el,
      html(
        "div",
        { class: "line" },
        button("pause", pause, { class: paused ? "press danger" : "press" }, paused ? say("Let all go on") : say("Pause all")),
        html("b", { role: "status" }, paused && say("The class is paused.")),
      ),
      html("div", { class: "line" }, button("send", send, { class: "press second" }, say("Send all to")), page, step),
      game && size && html("div", { class: "line" }, button("group", group, { class: "press second" }, chosen.size === "2" ? say("Make pairs for") : say("Make groups for")), game, labelled(say("Players"), size)),
    );
  }
  return draw;
}

/** @param {Connection} connection @param {HTMLElement} el @param {string} home */
function mountData(connection, el, home) {
  /** @param {boolean} asking */
  function draw(asking) {
    const sure = question(say("This deletes all nicknames, answers, games and decks for good."), say("Delete them"), (yes) => {
      if (yes) connection.send({ type: "erase" });
      draw(false);
    });
    fill(
      el,
      html("h2", {}, say("The class's work")),
      html(
        "div",
        { class: "line" },
        html("a", { class: "press second", href: `${home}teacher/results.csv` }, say("Results as CSV")),
        html("a", { class: "press second", href: `${home}teacher/games.zip` }, say("All games as ZIP")),
      ),
      asking ? sure : html("p", {}, button("delete", () => draw(true), { class: "link" }, say("Delete the class's data…"))),
    );
  }
  draw(false);
}
