/** The page's websocket. It connects again by itself, and the server then sends everything anew. */

/** @typedef {{type: string, [key: string]: any}} Message */

const PING_MS = 5000;
/** A socket that has died in a gap of the Wi-Fi looks open. Only an unanswered ping tells. */
const PATIENCE_MS = 12000;
const RETRY_MS = [250, 500, 1000, 2000, 3000];

export class Connection {
  /** @param {URL} url */
  constructor(url) {
    this.url = url;
    /** @type {Map<string, ((message: any) => void)[]>} by the message's type, or "up", "down" and "leaving" */
    this.listeners = new Map();
    /** @type {WebSocket | null} */
    this.socket = null;
    this.failures = 0;
    /** When the oldest unanswered ping or attempt to connect began, or 0. */
    this.waitingSince = 0;
    this.retry = 0;
  }

  /** @param {string} type @param {(message: any) => void} listener */
  on(type, listener) {
    this.listeners.set(type, [...(this.listeners.get(type) ?? []), listener]);
  }

  /** @param {Message} message */
  tell(message) {
    for (const listener of this.listeners.get(message.type) ?? []) listener(message);
  }

  /** What is sent while the line is down is dropped: no page shows a move before the server does. @param {Message} message */
  send(message) {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  /** Go to another page, once the server has all that this one has to send. @param {string} url */
  leaveFor(url) {
    this.tell({ type: "leaving" });
    this.on("pong", ({ leaving }) => leaving && location.assign(url));
    this.send({ type: "ping", leaving: true });
  }

  start() {
    this.connect();
    setInterval(() => this.check(), PING_MS);
    addEventListener("online", () => this.connect());
    addEventListener("offline", () => this.lose());
    addEventListener("pagehide", () => (this.tell({ type: "leaving" }), this.drop()));
    addEventListener("pageshow", (event) => event.persisted && this.connect());
    document.addEventListener("visibilitychange", () => document.hidden || this.check());
  }

  connect() {
    this.drop();
    const socket = (this.socket = new WebSocket(this.url));
    this.waitingSince = Date.now();
    socket.onclose = () => this.lose();
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.waitingSince = 0;
      if (message.type === "room") this.failures = 0;
      this.tell(message);
    };
    socket.onopen = () => this.tell({ type: "up" });
  }

  check() {
    if (!this.socket) return;
    if (this.waitingSince && Date.now() - this.waitingSince > PATIENCE_MS) return this.lose();
    this.waitingSince ||= Date.now();
    this.send({ type: "ping" });
  }

  lose() {
    this.drop();
    this.tell({ type: "down" });
    // A little apart, so that a whole class does not come back in the same instant.
    const wait = RETRY_MS[Math.min(this.failures++, RETRY_MS.length - 1)] * (1 + Math.random() / 2);
    this.retry = setTimeout(() => this.connect(), wait);
  }

  drop() {
    clearTimeout(this.retry);
    if (!this.socket) return;
    Object.assign(this.socket, { onopen: null, onclose: null, onmessage: null });
    this.socket.close();
    this.socket = null;
  }
}
