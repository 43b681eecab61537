/** A served lesson: its activities, and the pupil's place among its steps. */
import { ActivityPanel } from "./activities.js";

/** @import { Connection } from "./connection.js" */

const SETTLE_MS = 500;

/** @param {Connection} connection @returns {(step: number) => void} goes to a step */
export function mountLesson(connection) {
  const steps = [...document.querySelectorAll(".step")];
  const links = [...document.querySelectorAll(".steps a")];
  /** @type {Map<string | undefined, {panel: ActivityPanel, el: HTMLElement}>} */
  const panels = new Map();
  let [place, arrived, wanted, timer] = [0, false, 0, 0];

  for (const el of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-activity]"))) {
    const { activity } = el.dataset;
    const panel = new ActivityPanel(el, (request) => connection.send({ type: "activity", activity, request }));
    panels.set(activity, { panel, el });
  }
  connection.on("activity", ({ activity, view }) => {
    const found = panels.get(activity);
    if (!found) return;
    found.panel.draw(view);
    found.el.dataset.finished = view.finished;
    const board = found.el.nextElementSibling;
    if (board instanceof HTMLElement && board.dataset.board) board.inert = Boolean(view.locked);
    steps.forEach((step, n) => links[n].classList.toggle("done", !step.querySelector('[data-activity]:not([data-finished="true"])')));
  });

  const sendDrafts = () => panels.forEach(({ panel }) => panel.sendDrafts());
  connection.on("room", ({ owner }) => {
    for (const [activity, { panel }] of panels) panel.drafts.keepAs(`timesim ${owner} ${location.pathname} ${activity}`);
  });
  connection.on("leaving", sendDrafts);
  document.addEventListener("visibilitychange", () => document.hidden && sendDrafts());

  /** @param {number} step */
  function mark(step) {
    if (step === place || !arrived) return;
    place = step;
    links.forEach((link, n) => link.setAttribute("aria-current", n + 1 === step ? "step" : "false"));
    connection.send({ type: "place", step });
  }
  /** @param {number} step */
  function goTo(step) {
    wanted = step;
    if (!arrived) return; // the boards are not there yet, and would push it away
    if (step > 1) steps[step - 1]?.scrollIntoView();
    else scrollTo(0, 0);
    mark(step);
  }

  // It comes last, when all else is drawn.
  connection.on("place", ({ step }) => {
    sendDrafts();
    if (arrived) return connection.send({ type: "place", step: place });
    arrived = true;
    goTo(wanted || Number(location.hash.replace("#step-", "")) || step);
    history.replaceState(null, "", location.pathname); // or a reload would go back to that step
  });
  history.scrollRestoration = "manual";
  addEventListener("scroll", () => {
    clearTimeout(timer);
    const reached = () => steps.filter((step) => step.getBoundingClientRect().top < innerHeight * 0.4).length;
    timer = setTimeout(() => mark(Math.max(reached(), 1)), SETTLE_MS);
  });
  steps.forEach((step, n) => {
    for (const type of ["pointerdown", "keydown"]) step.addEventListener(type, () => mark(n + 1), true);
    links[n].addEventListener("click", (event) => {
      event.preventDefault();
      goTo(n + 1);
    });
  });
  return goTo;
}
