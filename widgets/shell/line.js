/** One view's line to Python. */

/** @import { Message, Model } from "./types.js" */
/** @import { Kernel } from "./kernel.js" */

/** Requests that a double click must not send twice. */
const ONCE = new Set(["play", "bot", "play_on", "new_game", "reveal", "sandbox", "resume"]);

export class Line {
  /** @param {Model} model @param {HTMLElement} root where this view's clicks happen @param {Kernel | null} kernel */
  constructor(model, root, kernel) {
    this.kernel = kernel;
    this.model = model;
    this.viewer = Math.random().toString(36).slice(2);
    this.revision = 0;
    this.pointer = "";
    this.repeating = false;
    this.spent = false;
    this.wanted = "";
    this.asking = false;
    // Python answers faster than a double click repeats, so the revision alone cannot catch one.
    const note = (/** @type {MouseEvent} */ event) => {
      this.repeating = event.detail > 1;
      this.spent &&= this.repeating;
    };
    root.addEventListener("click", note, true);
    root.addEventListener("click", () => (this.repeating = false));
    root.addEventListener("pointerdown", (event) => (this.pointer = event.pointerType), true);
    root.addEventListener(
      "keydown",
      (event) => {
        this.pointer = "";
        if (!event.repeat || !["Enter", " "].includes(event.key)) return;
        if (event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement) return;
        event.preventDefault();
        event.stopPropagation();
      },
      true,
    );
  }

  /**
   * Python drops a request that was made on an older frame.
   * @param {Message} request @param {ArrayBuffer[]} [buffers]
   */
  send(request, buffers) {
    if (ONCE.has(request.type)) {
      if (this.repeating && this.spent) return;
      this.spent = true;
    }
    const receipt = Boolean(this.kernel) && request.type !== "foresee";
    if (receipt) this.kernel?.asked();
    try {
      this.model.send({ ...request, revision: this.revision, viewer: this.viewer, receipt }, undefined, buffers);
    } catch (error) {
      if (!this.kernel) throw error;
      this.kernel.become("gone");
    }
  }

  /** Only one such question is under way, so that a fast pointer queues none. @param {string} move */
  foresee(move) {
    this.wanted = move;
    if (!move || this.asking) return;
    this.asking = true;
    this.send({ type: "foresee", move });
  }

  /** Whether the answer is still wanted. If not, the next question goes out. @param {string} move */
  foreseen(move) {
    this.asking = false;
    if (move !== this.wanted) this.foresee(this.wanted);
    return move === this.wanted;
  }

  /** @param {number} revision */
  renew(revision) {
    Object.assign(this, { revision, wanted: "", asking: false });
  }
}
