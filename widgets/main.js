import { mount as khronos } from "./khronos/table.js";
import { mount as plain } from "./plain/table.js";
import { renderShell } from "./shell/shell.js";
import { mount as trekking } from "./trekking/table.js";

/** @type {Record<string, import("./shell/types.js").Mount>} */
const TABLES = { khronos, trekking };

export default {
  /** @param {{model: import("./shell/types.js").Model, el: HTMLElement}} widget */
  render({ model, el }) {
    return renderShell(model, el, TABLES[model.get("frame").view.game] ?? plain);
  },
};
