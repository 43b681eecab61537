/** Looking closer. The three boards zoom and scroll as one, so that they show the same place. */
import { button } from "../shell/dom.js";
import { say } from "../shell/say.js";

/** @import { EraBoard } from "./era.js" */

const STEP = 1.5;
const LARGEST_CELL = 72; // px

export class Zoom {
  /** @param {HTMLElement} element holds the boards @param {EraBoard[]} boards */
  constructor(element, boards) {
    this.element = element;
    this.boards = boards;
    for (const board of boards) {
      const { window } = board;
      window.addEventListener("scroll", () => this.follow(window));
      /** @param {WheelEvent} event a pinch on a touchpad comes as one, too */
      const pinch = (event) => {
        if (!event.ctrlKey) return;
        event.preventDefault();
        const box = window.getBoundingClientRect();
        this.by(STEP ** (-event.deltaY / 100), board, (event.clientX - box.x) / box.width, (event.clientY - box.y) / box.height);
      };
      window.addEventListener("wheel", pinch, { passive: false });
      window.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
        if (ctrlKey || metaKey || !["+", "=", "-"].includes(key)) return;
        this.by(key === "-" ? 1 / STEP : STEP, board);
        board.reveal();
      });
    }
  }

  /** @param {EraBoard} board */
  buttons(board) {
    /** @param {string} way @param {number} factor @param {string} label @param {string} sign */
    const control = (way, factor, label, sign) =>
      button(`zoom ${way} ${board.name}`, () => this.by(factor, board), { class: `kh-zoom kh-${way}`, title: label, "aria-label": label }, sign);
    return [control("out", 1 / STEP, say("Zoom out"), "−"), control("in", STEP, say("Zoom in"), "+")];
  }

  /** The point at these shares of the window stays where it is. @param {number} factor @param {EraBoard} board */
  by(factor, { window, picture, size, ruler }, across = 0.5, down = 0.5) {
    const fitting = (window.offsetHeight - ruler.offsetHeight) / size[1];
    const before = picture.clientHeight / size[1] / fitting;
    const wanted = Math.min(before * factor, LARGEST_CELL / fitting);
    const zoom = wanted < 1.05 ? 1 : wanted;
    const [x, y] = [across * window.clientWidth, down * window.clientHeight];
    const [left, top] = [(window.scrollLeft + x) * (zoom / before) - x, (window.scrollTop + y) * (zoom / before) - y];
    this.element.style.setProperty("--zoom", `${zoom}`);
    this.element.dataset.zoom = zoom > 1 ? "in" : "out";
    window.scrollTo(left, top);
    this.follow(window);
  }

  /** @param {HTMLElement} leader */
  follow({ scrollLeft, scrollTop }) {
    for (const { window } of this.boards) {
      if (Math.abs(window.scrollLeft - scrollLeft) + Math.abs(window.scrollTop - scrollTop) > 2) window.scrollTo(scrollLeft, scrollTop);
    }
  }
}
