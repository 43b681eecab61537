/** A board in a notebook: whether its Python is still there, and where Run All leaves the page. */

/** @import { Model } from "./types.js" */

const PATIENCE_MS = 4000;
const LOOK_MS = 1000;

export class Kernel {
  /** @param {Model} model @param {() => void} changed @param {() => void} greet sends any request */
  constructor(model, changed, greet) {
    /** @type {"here" | "silent" | "gone"} */
    this.state = "here";
    this.changed = changed;
    this.timer = 0;
    // A restart cuts the widget's line. So may a gap in the network, after which Python answers again.
    const cut = () => {
      this.become("gone");
      greet();
    };
    model.on("comm_live_update", cut);
    // Nothing tells a widget of a kernel that is shut down or replaced.
    const first = model.widget_manager?.kernel?.id;
    const look = () => {
      const kernel = model.widget_manager?.kernel;
      if (first && (kernel?.id !== first || ["dead", "autorestarting"].includes(kernel.status))) this.become("gone");
    };
    const looking = setInterval(look, LOOK_MS);
    this.close = () => {
      model.off("comm_live_update", cut);
      clearInterval(looking);
      clearTimeout(this.timer);
    };
  }

  /** A request has gone out, for which a receipt is due. */
  asked() {
    this.timer ||= setTimeout(() => this.state === "here" && this.become("silent"), PATIENCE_MS);
  }

  heard() {
    clearTimeout(this.timer);
    this.timer = 0;
    this.become("here");
  }

  /** @param {Kernel["state"]} state */
  become(state) {
    if (state === this.state) return;
    this.state = state;
    this.changed();
  }
}

/**
 * Run All stops at the last cell's code, with its output still below the window's edge.
 * @param {HTMLElement} root a board that is about to be put on the page
 */
export function comeIntoView(root) {
  const watcher = new ResizeObserver(() => {
    if (!root.offsetHeight) return;
    watcher.disconnect();
    const cell = root.closest(".jp-Cell.jp-mod-active");
    const cells = cell?.closest(".jp-Notebook")?.querySelectorAll(".jp-Cell") ?? [];
    if (cell && cell === [...cells].at(-1) && cell.querySelector(".timesim") === root) root.scrollIntoView({ block: "nearest" });
  });
  watcher.observe(root);
}
