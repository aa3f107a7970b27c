// Labelled controls, and forms that show a refusal where the user is looking.

import { button, h, markOf, refocus } from "./dom.js";
import { explain } from "./notices.js";
import { title } from "./words.js";

/** @import { Child, Props } from "./dom.js" */

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [help]
 */
export function field(label, control, help) {
  control.setAttribute("aria-label", label);
  return h("label", { class: "field" }, h("span", {}, label), control, help && h("small", {}, help));
}

/**
 * A row of controls, by label.
 *
 * @param {Record<string, HTMLElement>} controls
 */
export function fields(controls) {
  const labelled = Object.entries(controls).map(([label, control]) => field(label, control));
  return h("div", { class: "fields" }, labelled);
}

/**
 * Controls that are out of the way until asked for.
 *
 * @param {string} summary
 * @param {...HTMLElement} parts
 */
export const fold = (summary, ...parts) =>
  h("details", {}, h("summary", {}, summary), h("div", { class: "stack" }, parts));

/**
 * @param {Child} label
 * @param {HTMLInputElement} box
 */
export function tick(label, box) {
  return h("label", { class: "tick" }, box, h("span", {}, label));
}

/** @param {Props} [props] */
export const text = (props) => h("input", { type: "text", maxlength: 200, autocomplete: "off", ...props });

/** @param {Props} [props] */
export const number = (props) => h("input", { type: "number", ...props });

/**
 * @param {boolean} [checked]
 * @param {Props} [props]
 */
export const checkbox = (checked = false, props = {}) => h("input", { type: "checkbox", checked, ...props });

/**
 * @param {readonly (string | readonly [string, string])[]} choices ids, or pairs of value and label
 * @param {string | null} [chosen]
 * @param {Props} [props]
 */
export function select(choices, chosen, props) {
  const pairs = choices.map((choice) => (typeof choice === "string" ? [choice, title(choice)] : choice));
  return h(
    "select",
    props,
    pairs.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );
}

/**
 * A tick for each choice, and a way to read those that are ticked.
 *
 * @param {string} legend
 * @param {readonly (readonly [string, string])[]} choices
 * @param {readonly string[]} [chosen]
 */
export function ticks(legend, choices, chosen = []) {
  const boxes = choices.map(([value]) => checkbox(chosen.includes(value), { value }));
  const labels = boxes.map((box, index) => tick(choices[index][1], box));
  return {
    element: h("fieldset", { class: "ticks" }, h("legend", {}, legend), labels),
    read: () => boxes.filter((box) => box.checked).map((box) => box.value),
  };
}

/**
 * @param {string} label
 * @param {Props} [props]
 */
export const submit = (label, props) => h("button", { type: "submit", class: "primary", ...props }, label);

/**
 * One submission at a time; what `send` throws is shown in the form.
 *
 * @param {() => unknown} send
 * @param {Props} props
 * @param {...Child} children
 */
export function form(send, props, ...children) {
  const problem = h("p", { class: "problem", role: "alert" });
  const element = h("form", props, ...children, problem);
  // The browser cannot point at a bad field that is folded away, and would refuse in silence.
  element.addEventListener("invalid", ({ target }) => unfold(/** @type {Element} */ (target)), { capture: true });
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (element.hasAttribute("aria-busy")) return;
    element.setAttribute("aria-busy", "true");
    problem.textContent = "";
    try {
      await send();
    } catch (error) {
      problem.textContent = explain(error);
      problem.scrollIntoView({ block: "nearest" });
    } finally {
      element.removeAttribute("aria-busy");
    }
  });
  return element;
}

/** @param {Element} control */
function unfold(control) {
  for (let folded; (folded = control.closest("details:not([open])")); ) folded.toggleAttribute("open");
}

/** The mark of the control that led to the dialogs now open. */
let opener = "";

/**
 * A modal dialog, gone once closed.
 *
 * @param {string} heading
 * @param {...Child} children
 */
export function dialog(heading, ...children) {
  const close = button("×", () => element.close(), { class: "quiet close", "aria-label": "Close" });
  const element = h("dialog", { "aria-label": heading }, h("h2", {}, heading), ...children, close);
  if (!document.querySelector("dialog[open]")) opener = markOf(document.activeElement ?? document.body);
  element.addEventListener("close", () => {
    element.remove();
    // The browser gives the focus back only if the opener has not been drawn anew meanwhile.
    const main = document.querySelector("main");
    if (main && document.activeElement === document.body) refocus(main, opener);
  });
  document.body.append(element);
  element.showModal();
  return element;
}

/**
 * A form in a dialog, which closes when `send` succeeds.
 *
 * @param {string} heading
 * @param {string} verb
 * @param {() => unknown} send
 * @param {...Child} children
 */
export function ask(heading, verb, send, ...children) {
  const actions = h(
    "div",
    { class: "actions" },
    submit(verb),
    button("Cancel", () => element.close()),
  );
  const sendAndClose = async () => {
    await send();
    element.close();
  };
  const element = dialog(heading, form(sendAndClose, { class: "stack" }, ...children, actions));
  return element;
}

/**
 * One box for each die.
 *
 * @param {readonly number[]} dice
 * @param {readonly number[]} [faces]
 */
export function diceBoxes(dice, faces = []) {
  const boxes = dice.map((sides, index) => {
    const label = { "aria-label": `Die ${index + 1}, d${sides}`, placeholder: `d${sides}` };
    const min = sides === 10 || sides === 100 ? 0 : 1; // a real d10 shows 0 for 10
    return number({ min, max: sides, required: true, inputmode: "numeric", value: faces[index], ...label });
  });
  return { element: h("div", { class: "dice-boxes" }, boxes), read: () => boxes.map((box) => box.valueAsNumber) };
}
