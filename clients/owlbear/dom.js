/** Building the popover. Text only ever goes in as text. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} [properties]
 * @param {...(Node | string | false | null)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false && child !== null));
  return element;
}

/** @param {string} id */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} name such as `badly_wounded` or `situation.surprise` */
export function spoken(name) {
  return name.replace(/^.*\./, "").replaceAll("_", " ");
}

/** @param {unknown} error */
export function complain(error) {
  // The SDK rejects with plain objects.
  part("trouble").textContent = Object(error).message ?? "Owlbear Rodeo refused that.";
}

/**
 * A handler for a click, which shows what goes wrong.
 *
 * @param {() => unknown} action
 */
export function attempt(action) {
  let busy = false;
  return async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    part("trouble").textContent = "";
    await Promise.resolve().then(action).catch(complain);
    busy = false;
  };
}

/** @type {(text: string, action: () => unknown) => HTMLButtonElement} */
export function button(text, action) {
  return make("button", { type: "button", onclick: attempt(action) }, text);
}

/**
 * A form's own button. It acts on the click, since a sandboxed frame may be denied the submit event.
 *
 * @type {(text: string, action: () => unknown) => HTMLButtonElement}
 */
export function submitButton(text, action) {
  const submit = make("button", { className: "primary" }, text);
  submit.onclick = attempt(() => submit.form?.reportValidity() && action());
  return submit;
}
