/** What every game's board has around its table, and how the parts are kept in step. */
import { branchesPanel } from "../panels/branches.js";
import { logPanel, whyPanel } from "../panels/log.js";
import { playersPanel } from "../panels/players.js";
import { rulesPanel } from "../panels/rules.js";
import { sharePanel } from "../panels/share.js";
import { fill, html } from "./dom.js";
import { Banner, controls } from "./header.js";
import { Line } from "./line.js";
import { MessageLine } from "./message.js";
import { speak } from "./say.js";
import { Tabs } from "./tabs.js";
import { Timeline } from "./timeline.js";

/** @import { Foresight, Frame, Message, Model, Mount, Send } from "./types.js" */

const BOT_PAUSE_MS = 900; // so that each move can be followed

/**
 * Draw one view of the widget, and return the function that closes it.
 * @param {Model} model @param {HTMLElement} el @param {Mount} mount
 */
export function renderShell(model, el, mount) {
  /** @type {Frame} */
  let frame = model.get("frame");
  let botTimer = 0;
  const root = html("div", { class: "timesim", tabindex: -1, role: "group", "data-lm-suppress-shortcuts": "true" });
  const line = new Line(model, root);
  /** @type {Send} */
  const send = (request, buffers) => line.send(request, buffers);

  const [heading, progress, buttons] = ["heading", "progress", "controls"].map((part) => html("div", { class: `ts-${part}` }));
  const [above, below] = [html("div", { class: "ts-part" }), html("div", { class: "ts-part" })];
  const spoken = html("div", { class: "ts-spoken", "aria-live": "polite", "aria-atomic": true });
  const [banner, message, timeline] = [new Banner(send), new MessageLine(send), new Timeline(send)];
  const [log, players] = [logPanel(), playersPanel(send)];
  const rules = rulesPanel(send, () => model.get("sheet"));
  const panels = { log, why: whyPanel(), players, branches: branchesPanel(send), rules, share: sharePanel(send) };
  const tabs = new Tabs(panels, () => frame);
  const header = html("div", { class: "ts-header" }, heading, progress, buttons);
  const parts = [header, banner.element, above, message.element, below, timeline.element, tabs.element];
  root.append(html("div", { class: "ts-body" }, ...parts, spoken));
  el.append(root);

  const table = mount({
    ...{ progress, above, below, send },
    play: (move) => send({ type: "play", move }),
    byTouch: () => line.pointer === "touch",
    announce: (text) => fill(spoken, text),
    foresee(move) {
      if (move === line.wanted) return;
      line.foresee(move);
      if (!move && !message.foresight?.bot) showForesight(null);
    },
    hint(text) {
      message.advice = text;
      message.problem = null;
      message.draw(frame, table);
    },
  });
  // JupyterLab would cancel Enter in a field.
  root.addEventListener("beforeinput", (event) => event.stopPropagation(), true);
  root.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    showForesight(null);
    table.cancel();
  });

  /** @param {Foresight | null} foresight */
  function showForesight(foresight) {
    message.foresight = foresight;
    if (foresight) message.problem = null;
    message.draw(frame, table);
    table.foresee(foresight);
    log.foresee(foresight);
  }

  /** @param {boolean} animate */
  function draw(animate) {
    const hadFocus = root.contains(document.activeElement);
    speak(model.get("words"), frame.names);
    line.renew(frame.revision);
    Object.assign(root.dataset, { played: frame.played, revision: frame.revision });
    root.classList.toggle("ts-replay", Boolean(frame.replay));
    root.lang = frame.language;
    root.setAttribute("aria-label", frame.heading);
    Object.assign(message, { problem: null, foresight: null, doubt: null, botFailed: false });
    fill(heading, html("strong", {}, frame.heading), html("span", {}, frame.title));
    fill(buttons, ...controls(frame, send, () => send({ type: "hint", bot: players.adviser() })));
    banner.draw(frame);
    table.draw(frame, animate);
    message.draw(frame, table);
    timeline.draw(frame);
    tabs.show();
    if (hadFocus) keepFocus();
    clearTimeout(botTimer);
    if (frame.botTurn === "moving" && frame.asksBots) botTimer = setTimeout(() => send({ type: "bot" }), BOT_PAUSE_MS);
  }

  /** Where the control in use has gone, the keyboard goes on from the next thing to do. */
  function keepFocus() {
    const active = document.activeElement;
    if (root.contains(active) && active !== root && !active?.matches(":disabled")) return;
    const next = message.element.querySelector("button:enabled") ?? above.querySelector("button:enabled") ?? root;
    /** @type {HTMLElement} */ (next).focus({ preventScroll: true });
  }

  function onFrame() {
    const before = frame;
    frame = model.get("frame");
    const moved = frame.played === before.played + 1;
    draw(moved);
    if (moved) fill(spoken, frame.log.at(-1)?.text);
  }

  /** @param {Message} reply @param {DataView[]} [buffers] */
  function onReply(reply, buffers) {
    if (reply.viewer !== line.viewer) return;
    const foresight = /** @type {Foresight & Message} */ (reply);
    if (reply.type === "hint" || (reply.type === "foresight" && line.foreseen(reply.move))) {
      showForesight(foresight);
    } else if (reply.type === "problem") {
      line.renew(frame.revision);
      if (frame.sandbox) table.draw(frame, false);
      message.botFailed ||= reply.to === "bot";
      message.problem = { text: reply.text, rule: reply.rule };
      message.draw(frame, table);
      tabs.show(); // so that a refused entry gives way to the value that holds
    } else if (reply.type === "confirm") {
      message.doubt = reply;
      message.draw(frame, table);
      tabs.show();
    } else if (reply.type === "explanation") {
      table.explain?.(reply.steps);
      fill(spoken, foresight.steps.map((step) => step.text).join(" "));
    }
    tabs.receive(reply, buffers?.[0]);
  }

  draw(false);
  if (frame.may.includes("hello")) send({ type: "hello", languages: [...navigator.languages] });
  model.on("change:frame", onFrame);
  model.on("msg:custom", onReply);
  return () => {
    model.off("change:frame", onFrame);
    model.off("msg:custom", onReply);
    clearTimeout(botTimer);
    clearTimeout(timeline.timer);
    root.remove();
  };
}
