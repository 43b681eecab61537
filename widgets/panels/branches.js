/** Naming branches, and seeing two side by side. */
import { button, fill, html } from "../shell/dom.js";
import { labelled, words } from "../shell/fields.js";
import { branchTitle, say } from "../shell/say.js";

/** @import { Panel, Send } from "../shell/types.js" */

/** @param {DataView} png */
function source(png) {
  const bytes = new Uint8Array(png.buffer, png.byteOffset, png.byteLength);
  return `data:image/png;base64,${btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))}`;
}

/** @param {Send} send @returns {Panel} */
export function branchesPanel(send) {
  const list = html("div", { class: "ts-part" });
  const comparison = html("div", { class: "ts-comparison" });
  let doomed = "";
  let compared = "";

  /** @type {Panel["draw"]} */
  function draw(frame) {
    const situation = JSON.stringify([frame.branch, frame.length, frame.branches, frame.language, frame.names]);
    if (situation !== compared) fill(comparison);
    compared = situation;
    const others = frame.branches.filter((branch) => branch !== frame.branch);
    const rows = others.map((branch) => {
      const sure = doomed === branch;
      const remove = (/** @type {MouseEvent} */ event) => {
        if (event.detail > 1) return; // a double click is no second thought
        doomed = sure ? "" : branch;
        if (sure) send({ type: "delete", branch });
        else draw(frame);
      };
      return html(
        "div",
        { class: "ts-row ts-branch", role: "group", "aria-label": branchTitle(branch), "data-key": `row ${branch}` },
        html("span", {}, branchTitle(branch)),
        button(`switch ${branch}`, () => send({ type: "switch", branch }), {}, say("Go there")),
        button(`compare ${branch}`, () => send({ type: "compare", branch }), {}, say("Compare")),
        button(`delete ${branch}`, remove, {}, sure ? say("Really delete?") : say("Delete")),
      );
    });
    fill(
      list,
      html(
        "div",
        { class: "ts-form" },
        labelled(say("This branch"), words("branch name", say("This branch"), branchTitle(frame.branch), (name) => send({ type: "rename", name }))),
        labelled(say("Caption for this move"), words("caption", say("Caption for this move"), frame.caption, (text) => send({ type: "caption", text }))),
      ),
      ...rows,
      !rows.length && html("span", { class: "ts-quiet" }, say("Go back and play another move: that starts a branch, and this one is kept.")),
    );
  }

  return {
    element: html("div", { class: "ts-part" }, list, comparison),
    draw,
    label: ({ tools, branches }) =>
      tools ? `${say("Branches")}${branches.length > 1 ? ` (${branches.length})` : ""}` : "",
    receive({ type, names, lines }, data) {
      if (type !== "comparison" || !data) return false;
      /** @type {string[]} */
      const told = lines.length ? lines : [say("Both branches end in the same position.")];
      const alt = say("The branches “{one}” and “{other}” side by side", { one: names[0], other: names[1] });
      fill(comparison, html("img", { src: source(data), alt }), html("ul", {}, ...told.map((text) => html("li", {}, text))));
      return true;
    },
  };
}
