/** The keyboard: its keys stay in the board, and its focus is never left on nothing. */

/**
 * A notebook takes plain letters and arrows as commands, such as `d d` to delete the board's cell.
 * @param {HTMLElement} root @param {() => void} escape
 */
export function keepKeys(root, escape) {
  root.addEventListener("keydown", (event) => {
    if (event.key === "Escape") escape();
    const savesTheNotebook = event.key === "s" && (event.ctrlKey || event.metaKey);
    if (!savesTheNotebook) event.stopPropagation();
  });
  // JupyterLab would cancel Enter in a field.
  root.addEventListener("beforeinput", (event) => event.stopPropagation(), true);
}

export class Focus {
  /** @param {HTMLElement} root @param {HTMLElement} message @param {HTMLElement} table */
  constructor(root, message, table) {
    this.root = root;
    this.message = message;
    this.table = table;
    this.question = "";
    /** @type {Element | null} where the keyboard was when a question took it */
    this.before = null;
    root.addEventListener("click", () => document.activeElement === document.body && this.keep());
  }

  /** Redraw. If that takes away the control in use, the keyboard goes on from the next thing to do. @param {() => void} redraw */
  through(redraw) {
    const had = this.root.contains(document.activeElement);
    redraw();
    if (had) this.keep();
  }

  keep() {
    const active = document.activeElement;
    const idle = active === this.root || (active === this.message && !this.question);
    if (this.root.contains(active) && !idle && !active?.matches(":disabled")) return;
    const back = this.before?.isConnected && !this.before.matches(":disabled") ? this.before : null;
    const next = this.question ? this.answer() : (back ?? this.table.querySelector("button:enabled"));
    /** @type {HTMLElement} */ (next && !next.closest("[inert]") ? next : this.root).focus({ preventScroll: true });
  }

  /** Never the button that uncovers a hand: a second Enter must not show it to the last player. */
  answer() {
    const first = this.message.querySelector("button:enabled");
    return /** @type {HTMLElement} */ (first?.matches('[data-key="reveal"]') === false ? first : this.message);
  }

  /** The player on turn has uncovered their cards. An open question keeps the focus. */
  toHand() {
    if (this.question || !this.root.contains(document.activeElement) || document.activeElement?.closest(".ts-panel")) return;
    const seat = this.root.querySelector(".ts-seat.ts-active");
    const hand = seat?.querySelector(".ts-hand button, summary.ts-hand") ?? seat;
    if (!(hand instanceof HTMLElement)) return;
    if (hand === seat) hand.tabIndex = -1;
    hand.focus();
  }

  /** Move to a question that has just opened, unless the user is busy elsewhere. @param {string} question "" for none */
  follow(question) {
    const [opened, active] = [question && question !== this.question, document.activeElement];
    this.question = question;
    if (!opened || !this.root.contains(active) || active?.matches('input[type="text"], textarea')) return;
    // Going back to a button that plays would let a second Enter play it again.
    if (!this.message.contains(active)) this.before = question === "doubt" || !active?.matches("button") ? active : null;
    this.answer().focus({ preventScroll: true });
    this.message.scrollIntoView({ block: "nearest" });
  }
}
