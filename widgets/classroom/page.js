/** Brings a served page to life. Its template says by its elements which parts it has. */
import { speak } from "../shell/say.js";
import { mountAnswers } from "./answers.js";
import { mountBoard } from "./boards.js";
import { Connection } from "./connection.js";
import { mountLesson } from "./lesson.js";
import { mountNotices } from "./notices.js";
import { mountSeating } from "./seating.js";
import { mountTeacher } from "./teacher.js";

/** @param {Record<string, string>} words the translations */
export function start(words) {
  speak(words);
  const { home = "/", path = "" } = document.body.dataset;
  const url = new URL(`${home}socket`, location.href.replace(/^http/, "ws"));
  url.search = `${new URLSearchParams({ page: path, language: document.documentElement.lang })}`;
  const connection = new Connection(url);
  const [seating, answers] = ["seating", "answers"].map((id) => document.getElementById(id));

  mountNotices(connection);
  for (const el of document.querySelectorAll("[data-board]")) mountBoard(connection, /** @type {HTMLElement} */ (el), words);
  if (seating) mountSeating(connection, seating, home);
  if (path === "teacher") mountTeacher(connection, home);
  else if (answers) mountAnswers(connection, answers, true);
  const goToStep = path.startsWith("lesson/") ? mountLesson(connection) : null;

  connection.on("room", ({ sent }) => {
    if (!sent || window.top !== window) return;
    const [page, step] = sent;
    if (page !== path) return connection.leaveFor(home + page);
    goToStep?.(step || 1);
    connection.send({ type: "arrived" });
  });
  connection.on("leave", (message) => {
    connection.drop();
    if (message.home) location.assign(home);
    else location.reload();
  });
  connection.start();
}
