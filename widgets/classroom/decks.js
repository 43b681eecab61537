/** Uploading the class's own deck: what was read, or what is wrong and the ways on. */
import { button, fill, html } from "../shell/dom.js";
import { say } from "../shell/say.js";
import { question } from "./question.js";

/** @import { Connection } from "./connection.js" */
/** @typedef {{title?: string, remarks?: string[], events?: [string, string][], problems?: string[], ways?: [string, string][]}} Report */

const MOST_MEGABYTES = 8;

/** @param {Connection} connection @param {HTMLElement} el @param {string} home */
export function mountDecks(connection, el, home) {
  /** @type {[string, string][]} name and title */
  let decks = [];
  /** @type {Report} */
  let report = {};
  /** @type {{name: string, data: ArrayBuffer} | null} */
  let file = null;
  let busy = false;
  /** The deck that is about to be removed. */
  let doomed = "";

  /** @param {string} ways the switches of an offer that was taken */
  async function upload(ways) {
    if (!file) return;
    [busy, report] = [true, {}];
    draw();
    const query = new URLSearchParams({ name: file.name, ways, language: document.documentElement.lang });
    report = await fetch(`${home}teacher/decks?${query}`, { method: "POST", body: file.data })
      .then((reply) => reply.json())
      .catch(() => ({ problems: [say("That did not work. Try again.")] }));
    busy = false;
    draw();
  }

  /** @param {{target: HTMLInputElement}} event */
  async function onchange({ target }) {
    const chosen = target.files?.[0];
    if (!chosen) return;
    const fits = chosen.size <= MOST_MEGABYTES * 2 ** 20;
    file = fits ? { name: chosen.name, data: await chosen.arrayBuffer() } : null;
    target.value = ""; // so that the same file can be chosen again, once it is mended
    if (fits) return upload("");
    report = { problems: [say("The file is larger than the limit of {n} MB.", { n: MOST_MEGABYTES })] };
    draw();
  }

  function draw() {
    const { title, remarks = [], events = [], problems = [], ways = [] } = report;
    const listed = decks.map(([name, called]) =>
      html(
        "li",
        { class: "line" },
        html("b", { translate: "no" }, called),
        html("a", { href: `${home}game/deck-${name}`, target: "_blank" }, say("Try it out")),
        button(`remove ${name}`, () => ((doomed = name), draw()), { class: "link" }, say("Remove")),
        doomed === name &&
          question(say("Nobody can then start a game with this deck. Games that have begun go on."), say("Remove the deck"), (yes) => {
            if (yes) connection.send({ type: "remove_deck", name });
            doomed = "";
            draw();
          }),
      ),
    );
    const input = html("input", { type: "file", accept: ".csv,.tsv,.txt,.xlsx,.xlsm,.ods", disabled: busy, onchange });
    const rows = events.map(([year, event]) => html("tr", {}, html("td", {}, year), html("td", {}, event)));
    fill(
      el,
      html("h2", {}, say("Your own decks")),
      html("p", { class: "cl-quiet" }, say("A table of titles and years, as CSV, XLSX or ODS. It appears on the pupils' start page.")),
      html("label", { class: "press second cl-upload" }, busy ? say("One moment…") : say("Upload a deck"), input),
      html(
        "div",
        { role: "status" },
        title && html("p", {}, html("b", {}, `✔ ${say("“{title}” is ready to play.", { title })} `), remarks.join(" ")),
        rows.length > 0 && html("div", { class: "cl-scroll", tabindex: 0 }, html("table", { translate: "no" }, ...rows)),
        problems.length > 0 && html("ul", { class: "cl-scroll wrong", tabindex: 0 }, ...problems.map((text) => html("li", {}, text))),
        html("div", { class: "line" }, ...ways.map(([label, switches]) => button(switches, () => upload(switches), { class: "press" }, label))),
      ),
      html("ul", { class: "cl-list" }, ...listed),
    );
  }

  connection.on("overview", (overview) => {
    if (!overview.decks) return;
    const isListed = () => decks.some(([, title]) => title === report.title);
    const wasListed = isListed();
    decks = overview.decks;
    if (wasListed && !isListed()) report = {};
    draw();
  });
}
