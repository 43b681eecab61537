/** Asking before something is gone for good. */
import { button, html } from "../shell/dom.js";
import { say } from "../shell/say.js";

/** @param {string} text @param {string} yes the button that does it @param {(yes: boolean) => void} answer */
export function question(text, yes, answer) {
  // The second click of a double click was meant for the button that led here.
  const confirm = (/** @type {MouseEvent} */ { detail }) => detail < 2 && answer(true);
  return html(
    "div",
    { class: "cl-question", role: "alert" },
    html("p", { class: "wrong" }, text),
    html("div", { class: "line" }, button("cancel", () => answer(false), { class: "press second" }, say("Cancel")), button("confirm", confirm, { class: "press danger" }, yes)),
  );
}
