/** A verdict that arrives while its own place is scrolled away is shown once more, over the page. */
import { button, html } from "../shell/dom.js";
import { say } from "../shell/say.js";

/** Takes the copy away. There is one at a time. */
let dismiss = () => {};

/** @param {Element} source */
export function bringIntoView(source) {
  dismiss();
  const close = button("close verdict", () => dismiss(), { title: say("Close"), tabindex: -1 }, "×");
  // Screen readers have it from its own place.
  const copy = html("div", { class: "ls-verdict", "aria-hidden": true }, html("span", {}, ...source.cloneNode(true).childNodes), close);
  // The margin is for a bar at the top of the page.
  const watcher = new IntersectionObserver(
    (seen) => (seen[seen.length - 1].intersectionRatio > 0.99 ? dismiss() : document.body.append(copy)),
    { threshold: [0, 1], rootMargin: "-50px 0px 0px" },
  );
  const elsewhere = (/** @type {Event} */ { target }) => copy.contains(/** @type {Node} */ (target)) || dismiss();
  dismiss = () => {
    watcher.disconnect();
    copy.remove();
    for (const type of ["click", "keydown"]) removeEventListener(type, elsewhere, true);
  };
  for (const type of ["click", "keydown"]) addEventListener(type, elsewhere, true);
  watcher.observe(source);
}
