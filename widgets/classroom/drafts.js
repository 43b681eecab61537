/** What has been typed or slid, and is not on the server yet. It outlives a reload, even offline. */

/** @extends {Map<string, string>} by field */
export class Drafts extends Map {
  /** Its name in the browser's storage, or "" to keep it in memory alone. */
  name = "";

  /** Take up what an earlier page has left under this name. @param {string} name */
  keepAs(name) {
    if (this.name && this.name !== name) this.clear(); // Back has led another pupil to this page
    this.name = name;
    for (const [key, text] of attempt(() => JSON.parse(localStorage.getItem(name) ?? "[]")) ?? []) {
      if (!this.has(key)) super.set(key, text);
    }
  }

  /** @param {string} key @param {string} text */
  set(key, text) {
    super.set(key, text);
    this.store();
    return this;
  }

  /** @param {string} key */
  delete(key) {
    const was = super.delete(key);
    this.store();
    return was;
  }

  store() {
    if (this.name) attempt(() => (this.size ? localStorage.setItem(this.name, JSON.stringify([...this])) : localStorage.removeItem(this.name)));
  }
}

/** A browser may refuse its storage. @param {() => any} step */
function attempt(step) {
  try {
    return step();
  } catch {
    return undefined;
  }
}
