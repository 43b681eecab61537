// The experiment dashboard's chart. It is a widget of its own, so it imports nothing.

/**
 * @typedef {{ticks: [number, string][], label?: string}} Axis
 * @typedef {{variant: string, seat: string, colour: string, shape: string, values: number[],
 *   even: number | null, text: string}} Row
 * @typedef {Axis & {title: string, meaning: string, rows: Row[]}} Intervals
 * @typedef {{variant: string, game: number, x: number, y: number, text: string, name?: string}} Point
 * @typedef {{title: string, points: Point[], records: Point[], x: Axis, y: Axis}} Games
 * @typedef {{picture: {png: string, text: string, width: number}, title: string, games: Point[]}} Audit
 * @typedef {{status?: string, problem?: string, progress?: number, question?: string,
 *   verdict?: {answer: string, detail: string}[], saved?: string,
 *   code?: string, opened?: string, intervals?: Intervals,
 *   games?: Games, audit?: Audit, words?: {code: string, progress: string}}} Frame
 */

const DRAWN = new Set(["svg", "g", "line", "path", "circle", "text", "title"]);

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function make(tag, attributes = {}, ...children) {
  const node = DRAWN.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * From a value to a position, with the axis's first tick at `from` and its last at `to`.
 * @param {Axis} axis @param {number} from @param {number} to
 */
function scale({ ticks }, from, to) {
  const [low, high] = [ticks[0][0], ticks[ticks.length - 1][0]];
  return (/** @type {number} */ value) => from + ((value - low) / (high - low)) * (to - from);
}

/** @param {Intervals} chart */
function intervals(chart) {
  const x = scale(chart, 64, 400);
  const marks = [];
  let y = 0;
  for (const [i, row] of chart.rows.entries()) {
    if (row.variant !== chart.rows[i - 1]?.variant) {
      y += 26;
      marks.push(make("text", { x: 0, y: y - 8, class: "ts-variant" }, row.variant));
    }
    const [estimate, low, high] = row.values.map(x);
    const middle = y + 10;
    const place = `translate(${estimate - 7} ${middle - 7}) scale(0.14)`;
    const mark = make(
      "g",
      { class: "ts-interval", style: `--seat: ${row.colour}` },
      make("text", { x: 8, y: middle + 4 }, row.seat),
      make("line", { x1: low, x2: high, y1: middle, y2: middle }),
      make("path", { d: row.shape, transform: place }),
      make("text", { x: 414, y: middle + 4 }, row.text),
    );
    if (row.even !== null) {
      const even = x(row.even);
      marks.push(make("line", { x1: even, x2: even, y1: y, y2: y + 20, class: "ts-even" }));
    }
    marks.push(mark);
    y += 20;
  }
  const grid = chart.ticks.flatMap(([value, label]) => [
    make("line", { x1: x(value), x2: x(value), y1: 24, y2: y + 4, class: "ts-grid" }),
    make("text", { x: x(value), y: y + 19, "text-anchor": "middle" }, label),
  ]);
  const frame = { viewBox: `0 0 580 ${y + 26}`, role: "group", "aria-label": chart.title };
  return [make("h4", {}, chart.title), make("p", { class: "ts-meaning" }, chart.meaning), make("svg", frame, ...grid, ...marks)];
}

/** @param {Games} chart @param {(point: Point) => void} open */
function games(chart, open) {
  const [x, y] = [scale(chart.x, 46, 410), scale(chart.y, 210, 12)];
  const grid = [
    ...chart.x.ticks.map(([v, text]) => make("text", { x: x(v), y: 230, "text-anchor": "middle" }, text)),
    ...chart.y.ticks.flatMap(([v, text]) => [
      make("line", { x1: 40, x2: 414, y1: y(v), y2: y(v), class: "ts-grid" }),
      make("text", { x: 36, y: y(v) + 4, "text-anchor": "end" }, text),
    ]),
    make("text", { x: 228, y: 247, "text-anchor": "middle" }, chart.x.label ?? ""),
    make("text", { transform: "translate(11 111) rotate(-90)", "text-anchor": "middle" }, chart.y.label ?? ""),
  ];
  const dots = [...chart.points, ...chart.records].map((point) => {
    const look = point.name ? { r: 6, class: "ts-point ts-record" } : { r: 4, class: "ts-point" };
    const title = make("title", {}, point.name ? `${point.name}. ${point.text}` : point.text);
    const dot = make("circle", { cx: x(point.x), cy: y(point.y), ...look }, title);
    dot.addEventListener("click", () => open(point));
    return dot;
  });
  const frame = { viewBox: "0 0 424 252", role: "img", "aria-label": chart.title };
  return [make("h4", {}, chart.title), make("svg", frame, ...grid, ...dots)];
}

/** @param {Audit} found @param {(point: Point) => void} open */
function audit({ picture, title, games }, open) {
  const buttons = games.map((game) => {
    const button = make("button", { type: "button", title: game.text }, game.name ?? "");
    button.addEventListener("click", () => open(game));
    return button;
  });
  const image = make("img", { src: `data:image/png;base64,${picture.png}`, alt: picture.text, width: picture.width });
  return [image, make("h4", {}, title), make("div", { class: "ts-records" }, ...buttons)];
}

/** @param {{model: any, el: HTMLElement}} context */
function render({ model, el }) {
  const problem = make("p", { role: "alert", class: "ts-problem" });
  const status = make("span", { role: "status", class: "ts-stage" });
  const progress = make("progress", { max: 1 });
  const [left, scatter] = [make("div", { class: "ts-intervals" }), make("div")];
  const audited = make("div", { class: "ts-audit" });
  const records = make("div", { class: "ts-records" });
  const [question, verdict] = [make("h3"), make("div", { class: "ts-finding" })];
  const [saved, download] = [make("span", { class: "ts-saved", "aria-live": "polite" }), make("a", { hidden: "" })];
  const [summary, code] = [make("summary"), make("pre", { tabindex: 0 })];
  const source = make("details", { open: "" }, summary, code);
  const opened = make("h4", { class: "ts-opened", "aria-live": "polite" });
  const charts = make("div", { class: "ts-charts" }, left, make("div", { class: "ts-games" }, scatter, records));
  // A label with two dollar signs is no formula.
  el.classList.add("ts-live", "tex2jax_ignore", "mathjax_ignore");
  el.append(problem, make("p", {}, progress, status, saved, download), question, verdict, charts, audited, source, opened);

  /** @type {Frame} */
  let frame = {};
  let asked = false;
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
    /** @type {[Element, "problem" | "status" | "code" | "opened" | "question" | "saved"][]} */
    const texts = [
      [problem, "problem"], [status, "status"], [code, "code"], [opened, "opened"], [question, "question"], [saved, "saved"],
    ];
    if (!frame.verdict) withdraw();
    for (const [node, key] of texts) if (changed(key)) node.textContent = frame[key] ?? "";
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
      const lines = (frame.verdict ?? []).map(({ answer, detail }) => make("p", {}, make("strong", {}, answer), " ", detail));
      verdict.replaceChildren(...lines);
    }
    if (changed("intervals")) left.replaceChildren(...(frame.intervals ? intervals(frame.intervals) : []));
    if (changed("games")) scatter.replaceChildren(...(frame.games ? games(frame.games, open) : []));
    if (changed("audit")) audited.replaceChildren(...(frame.audit ? audit(frame.audit, open) : []));
    if (!frame.games) records.replaceChildren();
    for (const [i, record] of (frame.games?.records ?? []).entries()) {
      if (!records.children[i]) {
        const button = records.appendChild(make("button", { type: "button" }, record.name ?? ""));
        button.addEventListener("click", () => frame.games && open(frame.games.records[i]));
      }
      records.children[i].setAttribute("title", record.text);
    }
  }

  update();
  model.on("change:frame", update);
  model.on("msg:custom", offer);
  return () => {
    model.off("change:frame", update);
    model.off("msg:custom", offer);
    withdraw();
  };
}

export default { render };
