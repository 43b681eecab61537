/** Saving the game, taking it away in other forms, and opening another. */
import { button, fill, html } from "../shell/dom.js";
import { say } from "../shell/say.js";

/** @import { Frame, Message, Panel, Send } from "../shell/types.js" */

const MOST_BYTES = 8 * 2 ** 20 + 1; // enough for Python to see that a file is too large

/** @param {string} name @param {BlobPart} content */
function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A program, to copy. @param {string} name @param {string} content */
function listing(name, content) {
  const area = /** @type {HTMLTextAreaElement} */ (html("textarea", { readonly: true, rows: 9, wrap: "off", "aria-label": name }, content));
  const done = html("span", { role: "status" });
  async function copy() {
    area.select();
    try {
      await navigator.clipboard.writeText(content);
      fill(done, say("Copied."));
    } catch {
      // A page that is served to a room over plain HTTP has no clipboard.
      fill(done, say("The text is selected. Copy it with the keyboard."));
    }
  }
  return [area, html("div", { class: "ts-form" }, button("copy", copy, {}, say("Copy")), done)];
}

/** @param {Send} send @returns {Panel} */
export function sharePanel(send) {
  const [controls, outcome, earlier] = [1, 2, 3].map(() => html("div", { class: "ts-part" }));
  const picker = /** @type {HTMLInputElement} */ (html("input", { type: "file", accept: ".toml,.txt", "data-key": "open", hidden: true, onchange: open }));
  /** @type {Message | null} */
  let recent = null;
  /** The frame for which `outcome` holds, and for which the recent games were listed. */
  let revision = 0;
  /** @type {number | undefined} how many recent games to list */
  let most;

  async function open() {
    const file = picker.files?.[0];
    if (file) send({ type: "open", name: file.name }, [await file.slice(0, MOST_BYTES).arrayBuffer()]);
    picker.value = "";
  }

  function recentGames() {
    if (!recent) return [];
    const games = recent.games.map((/** @type {Message} */ { file, title, text }) => {
      const label = title ? `${title}: ${text}` : text;
      const about = { class: "ts-close", title: say("Delete"), "aria-label": `${say("Delete")}: ${label}` };
      const discard = button(`discard ${file}`, () => send({ type: "discard", file }), about, "×");
      return html("span", { class: "ts-stat" }, button(`resume ${file}`, () => send({ type: "resume", file }), {}, label), discard);
    });
    const older = recent.more && button("older games", () => send({ type: "recent", most: (most = 3 * games.length) }), {}, say("Older games"));
    const rule = say("Every change is also saved by itself, and is kept until you delete it.");
    return [html("div", { class: "ts-form ts-section" }, html("span", { class: "ts-quiet" }, rule), ...games, older)];
  }

  /** @param {Frame} frame */
  function draw(frame) {
    if (revision !== frame.revision) {
      revision = frame.revision;
      outcome.replaceChildren(); // it was made for an earlier position
      if (frame.may.includes("recent")) send({ type: "recent", most });
    }
    /** @param {string} format @param {string} label */
    const as = (format, label) => button(`export ${format}`, () => send({ type: "export", format }), {}, label);
    fill(
      controls,
      html(
        "div",
        { class: "ts-form" },
        button("save", () => send({ type: "export", format: "toml" }), { class: "ts-main" }, say("Save")),
        frame.may.includes("open") && button("choose file", () => picker.click(), {}, say("Open…")),
        html("span", { class: "ts-quiet" }, say("A saved game holds every branch, the bots and the names. Opening one loses nothing of this one.")),
      ),
      html(
        "div",
        { class: "ts-form" },
        html("span", {}, say("Take it away as")),
        ...[as("png", say("Picture (PNG)")), as("svg", say("Picture (SVG)")), as("html", say("Replay page"))],
        ...[as("pdf", say("Worksheet")), as("py", "Python")],
      ),
    );
    fill(earlier, ...recentGames());
  }

  return {
    element: html("div", { class: "ts-part" }, controls, outcome, earlier, picker),
    label: ({ may }) => (may.includes("export") ? say("Save and open") : ""),
    draw,
    receive(reply, data) {
      if (reply.type === "recent") recent = reply;
      if (reply.type !== "file" || !data) return reply.type === "recent" && "quietly";
      const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice();
      if (reply.name.endsWith(".py")) {
        outcome.replaceChildren(...listing(reply.name, new TextDecoder().decode(bytes)));
      } else {
        download(reply.name, bytes);
        outcome.replaceChildren(html("p", { role: "status" }, `✔ ${say("{name} is among your downloads.", { name: reply.name })}`));
      }
      return false;
    },
  };
}
