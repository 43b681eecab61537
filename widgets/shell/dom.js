/**
 * Building elements. Strings become text nodes, so no text is ever read as markup.
 * @typedef {Node | string | number | false | null | undefined} Child
 * @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes
 */

/** @type {WeakMap<EventTarget, Record<string, (event: any) => void>>} by the event's type */
const handlers = new WeakMap();
/** @type {WeakSet<EventTarget>} fields with text that has been typed but not yet entered */
const unfinished = new WeakSet();

/** @param {Event} event */
function dispatch(event) {
  const element = /** @type {Element} */ (event.currentTarget);
  if (event.type === "input") unfinished.add(element);
  if (event.type === "change" || event.type === "blur") unfinished.delete(element);
  handlers.get(element)?.[event.type]?.(event);
}

/** @param {Element} element @param {string} type @param {(event: any) => void} handler */
function listen(element, type, handler) {
  handlers.set(element, { ...handlers.get(element), [type]: handler });
  for (const each of type === "change" ? [type, "input", "blur"] : [type]) element.addEventListener(each, dispatch);
}

/** @param {Child[]} children */
function nodes(children) {
  return children
    .filter((child) => child !== false && child !== "" && child !== null && child !== undefined)
    .map((child) => (child instanceof Node ? child : String(child)));
}

/**
 * @template {Element} E
 * @param {E} element @param {Attributes} attributes @param {Child[]} children
 */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") listen(element, name.slice(2), value);
    else if (name.startsWith("aria-") && value !== undefined) element.setAttribute(name, `${value}`);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== undefined && value !== false) element.setAttribute(name, `${value}`);
  }
  element.append(...nodes(children));
  return element;
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function html(tag, attributes = {}, ...children) {
  return dress(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * `key` identifies the button across redraws.
 * @param {string} key @param {(event: MouseEvent) => void} onclick @param {Attributes} attributes
 * @param {Child[]} children
 */
export function button(key, onclick, attributes, ...children) {
  return html("button", { type: "button", "data-key": key, onclick, ...attributes }, ...children);
}

/**
 * Give an element this content. A drawing is made anew, which starts its animations. Controls are
 * changed in place, so that a redraw takes away no focus, half-typed text or half-made click.
 * @param {Element} element @param {Child[]} children
 */
export function fill(element, ...children) {
  if (element instanceof SVGElement) return element.replaceChildren(...nodes(children));
  const key = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  patchChildren(element, nodes(children).map((child) => (child instanceof Node ? child : new Text(child))));
  const successor = key && element.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

/** @param {Element} element @param {Node[]} wanted */
function patchChildren(element, wanted) {
  const present = [...element.childNodes];
  wanted.forEach((node, i) => (i < present.length ? patch(present[i], node) : element.append(node)));
  for (const node of present.slice(wanted.length)) node.remove();
}

/** @param {ChildNode} old @param {Node} fresh */
function patch(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (!old.isEqualNode(fresh)) old.replaceWith(fresh);
    return;
  }
  if (old.tagName !== fresh.tagName || old.getAttribute("data-key") !== fresh.getAttribute("data-key")) {
    return old.replaceWith(fresh);
  }
  const [field, { value, checked }] = /** @type {HTMLInputElement[]} */ ([old, fresh]);
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name); // what is unfolded stays so
  for (const { name, value: text } of fresh.attributes) if (old.getAttribute(name) !== text) old.setAttribute(name, text);
  handlers.delete(old);
  for (const [type, handler] of Object.entries(handlers.get(fresh) ?? {})) listen(old, type, handler);
  patchChildren(old, [...fresh.childNodes]);
  if (!old.matches("input:not([type=file]), select, textarea") || unfinished.has(old)) return;
  if (field.value !== value) field.value = value;
  if (field.type === "checkbox") field.checked = checked;
}

/** @param {Attributes} attributes @param {Child[]} parts drawn in a box of 100 by 100 */
export function icon(attributes, ...parts) {
  const box = { class: "ts-icon", viewBox: "0 0 100 100", "aria-hidden": true };
  return svg("svg", { ...box, ...attributes }, ...parts);
}

/** @param {(string | false | undefined)[]} names */
export function classes(...names) {
  return names.filter(Boolean).join(" ");
}

/** @param {string} word */
export function capital(word) {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
