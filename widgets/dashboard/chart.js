/** The experiment dashboard's chart. */

import { html, svg } from "../shell/dom.js";
import { keepKeys } from "../shell/keys.js";

/**
 * @typedef {{ticks: [number, string][], label?: string}} Axis
 * @typedef {{variant: string, seat: string, colour: string, shape: string, values: number[],
 *   even: number | null, text: string}} Row
 * @typedef {Axis & {title: string, meaning: string, rows: Row[]}} Intervals
 * @typedef {{variant: string, game: number, x: number, y: number, text: string, name?: string}} Point
 * @typedef {{title: string, points: Point[], records: Point[], x: Axis, y: Axis}} Games
 * @typedef {{check: string, subject: string, text: string}} Fault
 * @typedef {{picture: {png: string, phone: string, text: string, width: number}, title: string, games: Point[],
 *   faults: Fault[], mend: string}} Audit
 * @typedef {{status?: string, problem?: string, progress?: number, question?: string,
 *   verdict?: {answer: string, detail: string}[], saved?: string, variant?: string, outdated?: string,
 *   code?: string, opened?: string, intervals?: Intervals,
 *   games?: Games, audit?: Audit, words?: {code: string, progress: string}}} Frame
 */

const NARROW = 520; // pixels, below which a row's figure goes above its line

/**
 * From a value to a position, with the axis's first tick at `from` and its last at `to`.
 * @param {Axis} axis @param {number} from @param {number} to
 */
function scale({ ticks }, from, to) {
  const [low, high] = [ticks[0][0], ticks[ticks.length - 1][0]];
  return (/** @type {number} */ value) => from + ((value - low) / (high - low)) * (to - from);
}

/** @param {Intervals} chart @param {boolean} narrow */
function intervals(chart, narrow) {
  const [width, x] = narrow ? [320, scale(chart, 20, 300)] : [580, scale(chart, 64, 400)];
  const above = narrow ? 16 : 0;
  const marks = [];
  let y = 0;
  for (const [i, row] of chart.rows.entries()) {
    if (row.variant !== chart.rows[i - 1]?.variant) {
      y += 26;
      marks.push(svg("text", { x: 0, y: y - 8, class: "ts-variant" }, row.variant));
    }
    const [estimate, low, high] = row.values.map(x);
    y += above;
    const middle = y + 10;
    const place = `translate(${estimate - 7} ${middle - 7}) scale(0.14)`;
    const mark = svg(
      "g",
      { class: "ts-interval", style: `--seat: ${row.colour}` },
      svg("text", { x: narrow ? 0 : 8, y: middle + 4 - above }, row.seat),
      svg("line", { x1: low, x2: high, y1: middle, y2: middle }),
      svg("path", { d: row.shape, transform: place }),
      svg("text", { x: narrow ? width : 414, y: middle + 4 - above, "text-anchor": narrow ? "end" : "start" }, row.text),
    );
    if (row.even !== null) {
      const even = x(row.even);
      marks.push(svg("line", { x1: even, x2: even, y1: y, y2: y + 20, class: "ts-even" }));
    }
    marks.push(mark);
    y += 20;
  }
  const grid = chart.ticks.flatMap(([value, label]) => [
    svg("line", { x1: x(value), x2: x(value), y1: 24, y2: y + 4, class: "ts-grid" }),
    svg("text", { x: x(value), y: y + 19, "text-anchor": "middle" }, label),
  ]);
  const frame = { viewBox: `0 0 ${width} ${y + 26}`, role: "group", "aria-label": chart.title };
  return [html("h4", {}, chart.title), html("p", { class: "ts-meaning" }, chart.meaning), svg("svg", frame, ...grid, ...marks)];
}

/** @param {Games} chart @param {(point: Point) => void} open @param {boolean} narrow */
function games(chart, open, narrow) {
  const right = narrow ? 306 : 410;
  const [x, y] = [scale(chart.x, 46, right), scale(chart.y, 210, 12)];
  const grid = [
    ...chart.x.ticks.map(([v, text]) => svg("text", { x: x(v), y: 230, "text-anchor": "middle" }, text)),
    ...chart.y.ticks.flatMap(([v, text]) => [
      svg("line", { x1: 40, x2: right + 4, y1: y(v), y2: y(v), class: "ts-grid" }),
      svg("text", { x: 36, y: y(v) + 4, "text-anchor": "end" }, text),
    ]),
    svg("text", { x: (46 + right) / 2, y: 247, "text-anchor": "middle" }, chart.x.label ?? ""),
    svg("text", { transform: "translate(11 111) rotate(-90)", "text-anchor": "middle" }, chart.y.label ?? ""),
  ];
  const dots = [...chart.points, ...chart.records].map((point) => {
    const look = point.name ? { r: 6, class: "ts-point ts-record" } : { r: 4, class: "ts-point" };
    const title = svg("title", {}, point.name ? `${point.name}. ${point.text}` : point.text);
    return svg("circle", { cx: x(point.x), cy: y(point.y), ...look, onclick: () => open(point) }, title);
  });
  const frame = { viewBox: `0 0 ${right + 14} 252`, role: "img", "aria-label": chart.title };
  return [html("h4", {}, chart.title), svg("svg", frame, ...grid, ...dots)];
}

/** @param {Audit} found @param {(point: Point) => void} open @param {(fault: Fault) => void} fix @param {boolean} narrow */
function audit({ picture, title, games, faults, mend }, open, fix, narrow) {
  const rows = faults.map((fault) => {
    const button = html("button", { type: "button", "aria-label": `${mend}: ${fault.text}`, onclick: () => fix(fault) }, mend);
    return html("div", { class: "ts-records ts-fault" }, button, html("span", {}, fault.text));
  });
  const buttons = games.map((game) => html("button", { type: "button", title: game.text, onclick: () => open(game) }, game.name));
  const src = `data:image/png;base64,${narrow ? picture.phone : picture.png}`;
  const image = html("img", { src, alt: picture.text, width: picture.width });
  return [image, ...rows, html("h4", {}, title), html("div", { class: "ts-records" }, ...buttons)];
}

/** @param {{model: any, el: HTMLElement}} context */
function render({ model, el }) {
  const problem = html("p", { role: "alert", class: "ts-problem" });
  const status = html("span", { role: "status", class: "ts-stage" });
  const progress = html("progress", { max: 1 });
  const [left, scatter] = [html("div", { class: "ts-intervals" }), html("div")];
  const audited = html("div", { class: "ts-audit" });
  const records = html("div", { class: "ts-records" });
  const [question, variant, verdict] = [html("h3"), html("h4"), html("div", { class: "ts-finding" })];
  const outdated = html("p", { class: "ts-problem ts-outdated", "aria-live": "polite" });
  const [saved, download] = [html("span", { class: "ts-saved", "aria-live": "polite" }), html("a", { hidden: "" })];
  const [summary, code] = [html("summary"), html("pre", { tabindex: 0 })];
  const source = html("details", { open: "" }, summary, code);
  const opened = html("h4", { class: "ts-opened", "aria-live": "polite" });
  const charts = html("div", { class: "ts-charts" }, left, html("div", { class: "ts-games" }, scatter, records));
  // A label with two dollar signs is no formula.
  el.classList.add("ts-live", "tex2jax_ignore", "mathjax_ignore");
  el.append(problem, html("p", {}, progress, status, saved, download), outdated, question, variant, verdict, charts, audited, source, opened);

  /** @type {Frame} */
  let frame = {};
  let [asked, narrow] = [false, false];
  /** @param {Point} point */
  function open({ variant, game }) {
    asked = true;
    model.send({ variant, game });
  }

  function withdraw() {
    URL.revokeObjectURL(download.getAttribute("href") ?? "");
    download.toggleAttribute("hidden", true);
  }

  /** A link to the report that was just saved. @param {{name: string, label: string}} file @param {BlobPart[]} content */
  function offer({ name, label }, content) {
    withdraw();
    download.setAttribute("href", URL.createObjectURL(new Blob(content, { type: "text/html" })));
    download.setAttribute("download", name);
    download.textContent = label;
    download.toggleAttribute("hidden", false);
  }

  /** Only what has changed is replaced, so that focus and a selection of the code stay. */
  function update() {
    const before = frame;
    frame = model.get("frame");
    const changed = (/** @type {keyof Frame} */ key) => JSON.stringify(frame[key]) !== JSON.stringify(before[key]);
    const texts = { problem, status, code, opened, question, variant, saved, outdated };
    if (!frame.verdict) withdraw();
    for (const key of /** @type {(keyof typeof texts)[]} */ (Object.keys(texts))) {
      if (changed(key)) texts[key].textContent = frame[key] ?? "";
    }
    summary.textContent = frame.words?.code ?? "";
    progress.setAttribute("aria-label", frame.words?.progress ?? "");
    progress.setAttribute("value", String(frame.progress ?? 0));
    progress.toggleAttribute("hidden", frame.progress === undefined);
    source.toggleAttribute("hidden", !frame.code);
    opened.toggleAttribute("hidden", !frame.opened);
    if (asked && changed("opened")) {
      asked = false;
      opened.scrollIntoView({ block: "center" }); // the board appears below it
    }
    if (changed("verdict")) {
      const lines = (frame.verdict ?? []).map(({ answer, detail }) => html("p", {}, html("strong", {}, answer), " ", detail));
      verdict.replaceChildren(...lines);
    }
    if (changed("intervals")) left.replaceChildren(...(frame.intervals ? intervals(frame.intervals, narrow) : []));
    if (changed("games")) scatter.replaceChildren(...(frame.games ? games(frame.games, open, narrow) : []));
    if (changed("audit")) audited.replaceChildren(...(frame.audit ? audit(frame.audit, open, (fault) => model.send(fault), narrow) : []));
    if (!frame.games) records.replaceChildren();
    for (const [i, record] of (frame.games?.records ?? []).entries()) {
      if (!records.children[i]) {
        const button = records.appendChild(html("button", { type: "button" }, record.name ?? ""));
        button.addEventListener("click", () => frame.games && open(frame.games.records[i]));
      }
      records.children[i].setAttribute("title", record.text);
    }
  }

  // The chart is drawn before it is put among the dashboard's fields, and gets its size then.
  const sizes = new ResizeObserver(() => {
    const dashboard = el.closest(".ts-dashboard");
    if (dashboard instanceof HTMLElement && !dashboard.dataset.ready) {
      dashboard.dataset.ready = "true";
      keepKeys(dashboard, () => {});
    }
    if (narrow === el.clientWidth < NARROW || !el.clientWidth) return;
    [narrow, frame] = [!narrow, {}];
    requestAnimationFrame(update);
  });
  sizes.observe(el);
  update();
  model.on("change:frame", update);
  model.on("msg:custom", offer);
  return () => {
    sizes.disconnect();
    model.off("change:frame", update);
    model.off("msg:custom", offer);
    withdraw();
  };
}

export default { render };
