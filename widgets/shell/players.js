/** Each player has a colour and a shape, so that colour is never the only signal. */
import { html, icon, svg } from "./dom.js";
import PLAYERS from "./players.json";
import { called } from "./say.js";

/** @param {number} seat */
export const nameOf = (seat) => `p${seat + 1}`;
/** @param {string} name */
export const seatOf = (name) => Number(name.slice(1)) - 1;
/** @param {number} seat */
export const colourOf = (seat) => PLAYERS[seat].colour;

/**
 * The player's shape, centred on a point of a drawing.
 * @param {number} seat @param {number} x @param {number} y @param {number} size
 */
export function marker(seat, x, y, size, fill = colourOf(seat), stroke = "#fff") {
  return svg("path", {
    d: PLAYERS[seat].shape,
    transform: `translate(${x - size / 2} ${y - size / 2}) scale(${size / 100})`,
    fill,
    stroke,
    "stroke-width": 22,
    "stroke-linejoin": "round",
    "paint-order": "stroke",
  });
}

/** The player's shape, in a line of text. @param {number} seat */
export const shape = (seat) => icon({}, marker(seat, 50, 50, 80));

/** @param {string} name */
export function badge(name) {
  return html("span", { class: "ts-badge" }, shape(seatOf(name)), called(name));
}

/**
 * Write what a move would gain or lose beside each player's stake.
 * @param {Element} seats @param {import("./types.js").Foresight | null} foresight
 */
export function showChanges(seats, foresight) {
  for (const place of seats.querySelectorAll(".ts-change")) {
    const player = place.closest("[data-seat]")?.getAttribute("data-seat");
    const facts = foresight?.steps.find((step) => step.kind === "change" && step.facts.player === player)?.facts;
    const gain = facts ? facts.after - facts.before : 0;
    place.textContent = gain > 0 ? `+${gain}` : gain < 0 ? `−${-gain}` : "";
  }
}
