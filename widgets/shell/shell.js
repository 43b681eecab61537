/** What every game's board has around its table, and how the parts are kept in step. */
import { branchesPanel } from "../panels/branches.js";
import { logPanel, whyPanel } from "../panels/log.js";
import { playersPanel } from "../panels/players.js";
import { reviewPanel } from "../panels/review.js";
import { rulesPanel } from "../panels/rules.js";
import { sharePanel } from "../panels/share.js";
import { Callout } from "./callout.js";
import { fill, html } from "./dom.js";
import { Extras } from "./extras.js";
import { Banner, controls, counters } from "./header.js";
import { Hint } from "./hint.js";
import { comeIntoView, Kernel } from "./kernel.js";
import { Focus, keepKeys } from "./keys.js";
import { Line } from "./line.js";
import { MessageLine } from "./message.js";
import { Notices } from "./notices.js";
import { Pin } from "./pin.js";
import { speak } from "./say.js";
import { Tabs } from "./tabs.js";
import { Timeline } from "./timeline.js";

/** @import { Foresight, Frame, Message, Model, Mount, Send, Shell } from "./types.js" */

const BOT_PAUSE_MS = 700; // so that each move can be followed

/**
 * Draw one view of the widget, and return the function that closes it.
 * @param {Model} model @param {HTMLElement} el @param {Mount} mount
 */
export function renderShell(model, el, mount) {
  /** @type {Frame} */
  let frame = model.get("frame");
  let botTimer = 0;
  const root = html("div", { class: "timesim", tabindex: -1, role: "group" });
  // Without this property, as in Safari, a zoomed element reports a wrong box, and clicks would miss their cell.
  root.classList.toggle("ts-zooms", "currentCSSZoom" in root);
  const kernel = frame.kernel ? new Kernel(model, drawMessage, () => greet()) : null;
  const line = new Line(model, root, kernel);
  /** @type {Send} */
  const send = (request, buffers) => line.send(request, buffers);
  const greet = () => send({ type: "hello", languages: [...navigator.languages] });

  const [heading, progress, buttons, counts] = ["heading", "progress", "controls", "counters"].map((part) => html("div", { class: `ts-${part}` }));
  const [above, below] = [html("div", { class: "ts-part" }), html("div", { class: "ts-part" })];
  const spoken = html("div", { class: "ts-spoken", "aria-live": "polite", "aria-atomic": true });
  const [notices, banner, timeline] = [new Notices(send), new Banner(send), new Timeline(send)];
  const [message, hint] = [new MessageLine(send, below, drawMessage), new Hint(send, () => showForesight(null))];
  const sheet = () => model.get("sheet") ?? {};
  const [log, why, players] = [logPanel(), whyPanel(() => table.whyText?.()), playersPanel(send, sheet)];
  const panels = { log, why, players, branches: branchesPanel(send), rules: rulesPanel(send, sheet), share: sharePanel(send), review: reviewPanel(send) };
  const tabs = new Tabs(panels, () => frame);
  /** @type {Pick<Shell, "play" | "foresee" | "byTouch">} */
  const moves = {
    play: (move) => send({ type: "play", move }),
    byTouch: () => line.pointer === "touch",
    foresee(move) {
      if (move === line.wanted) return;
      line.foresee(move);
      if (!move) showForesight(null);
    },
  };
  const extras = new Extras(moves);
  const header = html("div", { class: "ts-header" }, heading, progress, buttons);
  const parts = [header, notices.element, banner.element, above, extras.element, hint.element, message.slot, below, counts, timeline.element, tabs.element];
  const callout = new Callout(root);
  root.append(html("div", { class: "ts-body" }, ...parts, spoken), callout.element);
  el.append(root);
  if (kernel) comeIntoView(root);
  const pin = new Pin(message.element, root);
  const focus = new Focus(root, message.element, above);

  const table = mount({
    ...{ progress, above, below, send, ...moves },
    announce: (text) => fill(spoken, text),
    coach: (content, finished) => notices.coach(content, finished),
    hint(text) {
      Object.assign(message, { advice: text, problem: null });
      drawMessage();
    },
  });
  keepKeys(root, () => {
    callout.hide();
    message.doubt = null;
    table.cancel();
    showForesight(null);
  });

  function drawMessage() {
    focus.through(() => {
      root.dataset.kernel = message.kernel = kernel?.state ?? "here";
      for (const part of [header, notices.element, above, extras.element, below, timeline.element, tabs.element]) part.inert = message.kernel === "gone";
      message.draw(frame, table);
    });
    pin.place(message.pressing);
    focus.follow(message.question);
  }

  /** Without a move to foresee, the table goes back to showing the hint. @param {Foresight | null} foresight */
  function showForesight(foresight) {
    message.foresight = foresight;
    if (foresight) message.problem = null;
    drawMessage();
    for (const part of [table, extras, log]) part.foresee(foresight ?? hint.given);
  }

  function showHint() {
    if (!hint.given) return;
    table.adopt?.(hint.given.move);
    showForesight(null);
  }

  /** @param {boolean} animate */
  function draw(animate) {
    speak(model.get("words"), frame.names);
    line.renew(frame.revision);
    Object.assign(root.dataset, { played: frame.played, revision: frame.revision });
    root.classList.toggle("ts-replay", Boolean(frame.replay));
    root.lang = frame.language;
    root.setAttribute("aria-label", frame.heading);
    Object.assign(message, { problem: null, foresight: null, doubt: null, botFailed: false });
    fill(heading, html("strong", {}, frame.heading), html("span", {}, frame.title));
    fill(buttons, ...controls(frame, send, () => hint.ask(players.adviser(frame))));
    fill(counts, ...counters(frame));
    for (const part of [notices, banner, hint, extras]) part.draw(frame);
    table.draw(frame, animate);
    drawMessage();
    timeline.draw(frame);
    tabs.show();
    showHint();
    clearTimeout(botTimer);
    if (frame.botTurn === "moving" && frame.asksBots) botTimer = setTimeout(() => send({ type: "bot" }), BOT_PAUSE_MS);
  }

  function onFrame() {
    const before = frame;
    frame = model.get("frame");
    const moved = frame.played === before.played + 1;
    kernel?.heard();
    callout.hide();
    focus.through(() => draw(moved));
    if (before.veiled && !frame.veiled && frame.since === before.since) focus.toHand();
    if (moved) fill(spoken, frame.log.at(-1)?.text);
    if (moved && banner.verdict) callout.show(banner.element, html("strong", {}, banner.verdict));
  }

  /** @param {Message} reply @param {DataView[]} [buffers] */
  function onReply(reply, buffers) {
    kernel?.heard();
    if (reply.viewer !== line.viewer || reply.type === "receipt") return;
    const foresight = /** @type {Foresight & Message} */ (reply);
    if (reply.type === "foresight") {
      if (line.foreseen(reply.move)) showForesight(foresight);
      return;
    }
    focus.through(() => {
      if (reply.to === "hint" || reply.type === "hint") hint.receive(reply.type === "hint" ? foresight : null);
      if (reply.type === "hint") showHint();
      if (reply.type === "problem") showProblem(reply);
      if (reply.type === "confirm") message.doubt = reply;
      if (reply.type === "confirm" || reply.type === "problem") {
        drawMessage();
        tabs.show(); // so that a refused entry gives way to the value that holds
      }
      tabs.receive(reply, buffers?.[0]);
    });
    if (reply.type === "reviewing" || (reply.type === "review" && root.contains(document.activeElement))) tabs.element.scrollIntoView({ block: "nearest" });
    if (reply.type === "explanation") {
      table.explain?.(reply.steps);
      fill(spoken, foresight.steps.map((step) => step.text).join(" "));
      callout.show(why.element, why.element.cloneNode(true));
    }
  }

  /** @param {Message} problem */
  function showProblem({ to, text, rule }) {
    line.renew(frame.revision);
    if (frame.sandbox) table.draw(frame, false);
    message.botFailed ||= to === "bot";
    if (to !== "rule") message.problem = { text, rule }; // the rules panel tells it beside the field
  }

  draw(false);
  model.on("change:frame", onFrame);
  model.on("msg:custom", onReply);
  if (frame.may.includes("hello")) greet();
  return () => {
    model.off("change:frame", onFrame);
    model.off("msg:custom", onReply);
    kernel?.close();
    pin.close();
    clearTimeout(botTimer);
    clearTimeout(timeline.timer);
    root.remove();
  };
}
