/** Keeps the message line on screen while it matters. `position: sticky` cannot, inside a notebook's cell. */

const MARGIN = 4;
const TALLEST_SPOT = 320; // of a focused control; anything taller is a whole map

/** The part of the window, from top to bottom, in which an element's surroundings let it be seen. @param {Element} element */
export function inSight(element) {
  let [top, bottom] = [parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop) || 0, innerHeight];
  for (let outer = element.parentElement; outer && outer !== document.body; outer = outer.parentElement) {
    if (getComputedStyle(outer).overflowY === "visible") continue;
    const box = outer.getBoundingClientRect();
    [top, bottom] = [Math.max(top, box.top), Math.min(bottom, box.bottom)];
  }
  return { top, bottom };
}

export class Pin {
  /** @param {HTMLElement} element @param {HTMLElement} root the board, which it never leaves */
  constructor(element, root) {
    this.element = element;
    this.root = root;
    this.on = false;
    /** @type {number | null} where the pointer was used last, unless the keyboard was used since */
    this.pointerY = null;
    const listening = new AbortController();
    const options = { capture: true, passive: true, signal: listening.signal };
    for (const type of ["scroll", "resize"]) addEventListener(type, () => this.on && this.place(), options);
    for (const type of ["pointerdown", "pointermove"]) root.addEventListener(type, (event) => (this.pointerY = /** @type {PointerEvent} */ (event).clientY), options);
    root.addEventListener("keydown", () => (this.pointerY = null), options);
    const resizing = new ResizeObserver(() => this.on && this.place());
    resizing.observe(root);
    this.close = () => {
      listening.abort();
      resizing.disconnect();
    };
  }

  /** From top to bottom, what the player is pointing at or has focused. */
  spot() {
    if (this.pointerY !== null) return [this.pointerY - 40, this.pointerY + 40];
    const box = (this.root.querySelector(".kh-map:focus .kh-hover") ?? document.activeElement)?.getBoundingClientRect();
    return box && box.height < TALLEST_SPOT ? [box.top, box.bottom] : [0, 0];
  }

  place(on = this.on) {
    const { element, root } = this;
    this.on = on;
    element.style.translate = "";
    element.classList.remove("ts-pinned");
    if (!on) return;
    const [box, board, { top, bottom }] = [element.getBoundingClientRect(), root.getBoundingClientRect(), inSight(root)];
    const [highest, lowest] = [Math.max(top, board.top) + MARGIN, Math.min(bottom, board.bottom) - MARGIN - box.height];
    const boardInSight = board.top < bottom && board.bottom > top;
    if (!boardInSight || box.height > bottom - top || (box.top >= highest && box.top <= lowest)) return;
    // Where too little of the board shows, it stays at the board's edge.
    const edge = board.top > top ? highest : lowest;
    const [near, far] = lowest < highest ? [edge, edge] : box.top < highest ? [highest, lowest] : [lowest, highest];
    const [from, to] = this.spot();
    // Buttons must stay where they are to be pressed. A text makes way.
    const covers = near < to && near + box.height > from && !element.querySelector("button");
    const zoom = box.height / element.offsetHeight;
    element.style.translate = `0 ${((covers ? far : near) - box.top) / zoom}px`;
    element.classList.add("ts-pinned");
  }
}
