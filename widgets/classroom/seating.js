/** Who sits at a shared table: large while it waits for players, and a line once the game is on. */
import { button, classes, fill, html, icon } from "../shell/dom.js";
import { choice } from "../shell/fields.js";
import { marker, seatOf } from "../shell/players.js";
import { say } from "../shell/say.js";

/** @import { Connection } from "./connection.js" */
/** @typedef {{seat: string, name: string, pupil?: number, bot?: boolean, here?: boolean}} Seat */

/** The seat's shape in its colour. @param {string} seat */
export const emblem = (seat) => icon({ class: "cl-emblem" }, marker(seatOf(seat), 50, 50, 80));

/** A name stays one run of text, in whatever direction its script runs. @param {string} name */
export const nickname = (name) => html("bdi", { translate: "no" }, name);

/** @param {Connection} connection @param {HTMLElement} el @param {string} home */
export function mountSeating(connection, el, home) {
  let bot = "medium";

  /** @param {{code: string, waiting: boolean, mine: string[], seats: Seat[], bots: [string, string][]}} table */
  function draw({ code, waiting, mine, seats, bots }) {
    const listed = seats.map(({ seat, name, here }) => {
      const note = mine.includes(seat) ? say("you") : name && !here ? say("away") : "";
      const look = { class: classes("cl-seat", !here && "cl-away"), "data-seat": seat };
      return html("li", look, emblem(seat), name ? nickname(name) : say("free"), note && html("small", {}, `(${note})`));
    });
    const title = html("h1", {}, say("Table {code}", { code }));
    el.className = waiting ? "cl-lobby" : "cl-seated";
    el.nextElementSibling?.toggleAttribute("hidden", waiting);
    if (!waiting) return fill(el, title, html("ul", {}, ...listed), !mine.length && html("span", {}, say("You are watching.")));
    const start = html(
      "div",
      { class: "line" },
      button("start", () => connection.send({ type: "start", bot }), { class: "press" }, say("Start, with bots in the free seats")),
      choice("bot", say("Which bot"), bots, bot, (name) => (bot = name)),
    );
    const leave = button("stand up", () => connection.send({ type: "stand_up" }), { class: "link" }, say("Leave the table"));
    fill(
      el,
      html("img", { src: `${home}qr.svg?table=${code}`, alt: say("QR code") }),
      html(
        "div",
        {},
        title,
        html("p", {}, say("The others scan the QR code, or type {code} on their start page. The game begins when all seats are taken.", { code })),
        html("ul", {}, ...listed),
        mine.length > 0 && start,
        mine.length > 0 && html("p", {}, leave),
      ),
    );
  }
  connection.on("seating", draw);
}
