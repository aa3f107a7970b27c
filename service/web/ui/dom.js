// Elements are built here and nowhere else. A string always becomes a text node, so no name is ever markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | readonly (Leaf | readonly Leaf[])[]} Child */
/** @typedef {Record<string, unknown>} Props attributes; `onclick` and the like; `--name` for a CSS variable */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Props} [props]
 * @param {...Child} children
 */
export function h(tag, props = {}, ...children) {
  return dress(document.createElement(tag), props, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Props} [props]
 * @param {...Child} children
 */
export function svg(tag, props = {}, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children);
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Props} props
 * @param {Child[]} children
 */
function dress(element, props, children) {
  for (const [name, value] of Object.entries(props)) {
    if (value == null || (value === false && !name.startsWith("aria-"))) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (Array.isArray(value)) element.setAttribute(name, value.filter(Boolean).join(" "));
    else element.setAttribute(name, String(value));
  }
  element.append(...nodes(children));
  return element;
}

/** @param {Child[]} children */
function nodes(children) {
  return children
    .flat(2)
    .filter((child) => child != null && child !== false)
    .map((child) => (child instanceof Node ? child : String(child)));
}

const CONTROLS = "button, a[href], input, select, textarea, summary";

/**
 * Replaces what `parent` holds without losing the keyboard's place. Children that stay are not moved, so what is being
 * typed in them survives; a control that is drawn anew is found again by its label.
 *
 * @param {Element} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const mark = focused && markOf(focused);
  const wanted = nodes(children).map((child) => (typeof child === "string" ? new Text(child) : child));
  const staying = new Set(wanted);
  for (const child of [...parent.childNodes]) if (!staying.has(child)) child.remove();
  wanted.forEach((child, index) => {
    if (parent.childNodes[index] !== child) parent.insertBefore(child, parent.childNodes[index] ?? null);
  });
  if (mark && focused !== document.activeElement) refocus(parent, mark);
}

/**
 * What a control is known by once it is drawn anew: its label, and the contest, seat or fighter that it belongs to.
 *
 * @param {Element} control
 */
export function markOf(control) {
  const owner = control.closest("[data-seq], li[aria-label]");
  const label = control.getAttribute("aria-label") ?? (control.closest("label") ?? control).textContent;
  return `${owner?.getAttribute("data-seq") ?? owner?.getAttribute("aria-label")} ${label}`;
}

/**
 * Focuses the control with this mark or, if it is gone or disabled, the region.
 *
 * @param {Element} parent
 * @param {string} mark
 */
export function refocus(parent, mark) {
  const twin = [...parent.querySelectorAll(CONTROLS)].find((it) => markOf(it) === mark && !it.matches(":disabled"));
  /** @type {HTMLElement | null} */ (twin ?? parent.closest("[tabindex]"))?.focus({ preventScroll: true });
}

/**
 * @param {Child} label
 * @param {(event: Event) => unknown} onclick
 * @param {Props} [props]
 */
export function button(label, onclick, props = {}) {
  return h("button", { type: "button", onclick, ...props }, label);
}

/**
 * @param {Child} text
 * @param {string} [tone]
 */
export function badge(text, tone) {
  return h("span", { class: ["badge", tone] }, text);
}

/**
 * @param {string} title
 * @param {...Child} children
 */
export function panel(title, ...children) {
  return h("section", { class: "panel", "aria-label": title }, h("h2", {}, title), ...children);
}

/** @param {Child} text */
export function hint(text) {
  return h("p", { class: "hint" }, text);
}

/**
 * @param {string[]} heads
 * @param {Child[][]} rows
 */
export function grid(heads, rows) {
  const head = h(
    "tr",
    {},
    heads.map((text) => h("th", { scope: "col" }, text)),
  );
  const body = rows.map((cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h("td", {}, cell)),
    ),
  );
  return h("div", { class: "scrolls" }, h("table", {}, h("thead", {}, head), h("tbody", {}, body)));
}

/**
 * @param {string} name
 * @param {Blob} blob
 */
export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
