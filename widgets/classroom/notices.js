/** What is laid over any page: a lost connection, the teacher's pause, and a refused request. */
import { fill, html } from "../shell/dom.js";
import { say } from "../shell/say.js";

/** @import { Connection } from "./connection.js" */

const GRACE_MS = 1500; // a gap that is over by then is not worth a banner
const PROBLEM_MS = 8000;

/** @param {Connection} connection */
export function mountNotices(connection) {
  const banner = html("p", { class: "cl-banner", role: "alert" });
  const curtain = html("div", { class: "cl-curtain", role: "status" });
  document.body.append(banner, curtain);
  let [down, paused, refusal, timer] = [false, false, "", 0];

  /** @param {string} text */
  const tell = (text) => fill(banner, text);
  function draw() {
    document.body.dataset.line = down ? "down" : "up";
    fill(curtain, paused && html("p", {}, html("b", {}, say("Your teacher has paused the class.")), say("Look to the front.")));
    const main = document.querySelector("main");
    if (main) main.inert = paused;
  }
  function tellOfTheLine() {
    const cause = navigator.onLine ? say("The connection is lost.") : say("This device is offline.");
    tell(refusal || `${cause} ${say("Your moves are kept, and the page goes on by itself.")}`);
  }

  connection.on("down", () => {
    if (down) return tellOfTheLine();
    down = true;
    clearTimeout(timer);
    timer = setTimeout(tellOfTheLine, GRACE_MS);
    draw();
  });
  connection.on("room", (message) => {
    if (down) {
      clearTimeout(timer);
      tell("");
    }
    [down, paused, refusal] = [false, message.paused, ""];
    draw();
  });
  connection.on("refused", ({ text }) => tell((refusal = text)));
  connection.on("problem", ({ text }) => {
    tell(text);
    clearTimeout(timer);
    timer = setTimeout(() => tell(""), PROBLEM_MS);
  });
}
