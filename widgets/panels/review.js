/** Looking back on a game: who was likely to win when, what turned it, and what would have been better. */
import { button, fill, html, svg } from "../shell/dom.js";
import { badge, colourOf, marker, nameOf, seatOf, shape } from "../shell/players.js";
import { say } from "../shell/say.js";

/** @import { Frame, Message, Panel, Send } from "../shell/types.js" */
/** @typedef {{number: number, player: string, text: string}} Remark */

const [WIDTH, HEIGHT] = [640, 170];
const [LEFT, RIGHT, TOP, BOTTOM] = [42, 14, 20, 24];
const LABEL = 24; // the room that a move's number takes

/** @param {Message} review @param {number | null} here @param {((move: number) => void) | null} go */
function chart({ chances, turning }, here, go) {
  const last = chances.length - 1;
  const x = (/** @type {number} */ move) => LEFT + ((WIDTH - LEFT - RIGHT) * move) / last;
  const y = (/** @type {number} */ share) => TOP + (HEIGHT - TOP - BOTTOM) * (1 - share);
  const step = [1, 2, 5, 10, 20, 50, 100, 200, 500].find((each) => last / each <= 10) ?? 1000;
  const ticks = Array.from({ length: Math.floor(last / step) + 1 }, (_, i) => i * step);
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    const across = (((event.clientX - box.x) / box.width) * WIDTH - LEFT) / (WIDTH - LEFT - RIGHT);
    go?.(Math.max(0, Math.min(last, Math.round(across * last))));
  };
  /** @param {number} seat */
  const course = (seat) => {
    const points = chances.map((/** @type {number[]} */ shares, /** @type {number} */ move) => `${x(move)},${y(shares[seat])}`);
    const marks = ticks.map((move) => marker(seat, x(move), y(chances[move][seat]), 8));
    return svg("g", {}, svg("polyline", { points: points.join(" "), stroke: colourOf(seat) }), ...marks);
  };
  return svg(
    "svg",
    { class: "ts-course", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": say("Win chances after each move"), onclick },
    ...[0, 0.5, 1].flatMap((share) => [
      svg("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(share), y2: y(share) }),
      svg("text", { x: LEFT - 8, y: y(share) + 4, "text-anchor": "end" }, `${100 * share}%`),
    ]),
    ...ticks.map((move) => svg("text", { x: x(move), y: HEIGHT - 6, "text-anchor": "middle" }, move)),
    ...turning.flatMap((/** @type {Remark} */ { number }, /** @type {number} */ i) => [
      svg("rect", { class: "ts-turning", x: x(number - 1), width: x(number) - x(number - 1), y: TOP, height: y(0) - TOP }),
      (i === 0 || x(number) - x(turning[i - 1].number) > LABEL) && svg("text", { x: x(number - 0.5), y: TOP - 6, "text-anchor": "middle", "font-weight": 700 }, number),
    ]),
    here !== null && svg("line", { class: "ts-here", x1: x(here), x2: x(here), y1: TOP, y2: y(0) }),
    ...chances[0].map((/** @type {number} */ _, /** @type {number} */ seat) => course(seat)),
  );
}

/** @param {Send} send @returns {Panel} */
export function reviewPanel(send) {
  const element = html("div", { class: "ts-part ts-review" });
  /** @type {Message | null} */
  let review = null;

  /** @param {Frame} frame */
  function draw(frame) {
    if (review?.type !== "review") return fill(element, html("p", { role: "status" }, say("Bots are going through the game. You can play on meanwhile.")));
    const go = frame.may.includes("revisit") ? (/** @type {number} */ move) => send({ type: "revisit", move }) : null;
    const tryAgain = (/** @type {number} */ move) => {
      go?.(move);
      element.closest(".timesim")?.querySelector(".ts-header")?.scrollIntoView({ block: "nearest" });
    };
    /** @param {string} key @param {string} title @param {Remark[]} remarks */
    const listed = (key, title, remarks) => {
      const rows = remarks.map(({ number, player, text }) => {
        const again = go && button(`${key} ${number}`, () => tryAgain(number - 1), { title: say("Go there and try again") }, say("Go there"));
        return html("div", { class: "ts-remark" }, shape(seatOf(player)), html("span", {}, text), again);
      });
      return rows.length > 0 && html("div", { class: "ts-part" }, html("strong", {}, title), ...rows);
    };
    const [first, ...rest] = review.lines;
    const legend = review.chances[0].map((/** @type {number} */ _, /** @type {number} */ seat) => badge(nameOf(seat)));
    fill(
      element,
      html("p", { role: "status" }, html("strong", {}, first), ` ${rest.join(" ")}`),
      !frame.review?.whole && html("p", { class: "ts-quiet" }, say("This review is of the game as it was then. Ask for another to include the new moves.")),
      html(
        "div",
        { class: "ts-review-parts" },
        html(
          "div",
          { class: "ts-part" },
          html("div", { class: "ts-row" }, html("strong", {}, say("Win chances after each move")), ...legend),
          chart(review, frame.review?.place ?? null, go),
          listed("turning", say("Turning points"), review.turning),
        ),
        listed("costly", say("The costliest moves"), review.costly),
      ),
    );
  }

  return {
    element,
    draw,
    label: (frame) => (review && (review.type !== "review" || frame.review) ? say("Review") : ""),
    receive(reply) {
      if (reply.to !== "review" || reply.type === "confirm") return false;
      review = reply.type === "problem" ? null : reply;
      return review ? true : "quietly";
    },
  };
}
