// Labelled controls. Each takes `value` and `onValue`, and its `name` is the request's path to it, where a refusal is shown.
// Other props go to the control's element.

import { html, useId, useState } from "../vendor/preact.js";
import { FieldProblem, useProblem } from "./form.js";
import { title } from "./words.js";

/** @import { Children } from "../vendor/preact.js" */

/**
 * @template T
 * @typedef {{ label: string, name?: string, help?: Children, value: T, onValue: (value: T) => void }} FieldProps
 */

/** @typedef {string | readonly [value: string, label: string]} Choice an id, or a value with its label */
/** @typedef {Event & { currentTarget: HTMLInputElement }} Typed */

const pairOf = (/** @type {Choice} */ choice) => (typeof choice === "string" ? [choice, title(choice)] : choice);

/**
 * A label, help and refusal around any control. Its child, a function, draws the control with the attributes given.
 *
 * @param {{ label: string, name?: string, help?: Children, children: (attributes: object) => Children }} props
 */
export function Field({ label, name, help, children }) {
  const id = useId();
  const problem = useProblem(name);
  const described = [help && `${id}-help`, problem && `${id}-problem`].filter(Boolean).join(" ") || undefined;
  return html`<div class="field" data-field=${name}>
    <label for=${id}>${label}</label>
    ${children({ id, "aria-describedby": described, "aria-invalid": problem ? true : undefined })}
    ${help && html`<small id="${id}-help">${help}</small>`}
    <${FieldProblem} name=${name} id="${id}-problem" />
  </div>`;
}

/** @param {FieldProps<string> & { rows?: number }} props with `rows`, it takes several lines */
export function TextField({ label, name, help, value, onValue, ...more }) {
  const [tag, kind] = more.rows ? ["textarea", { maxlength: 2000 }] : ["input", { type: "text", maxlength: 200 }];
  const onInput = (/** @type {Typed} */ event) => onValue(event.currentTarget.value);
  const control = (/** @type {object} */ attributes) =>
    html`<${tag} ...${kind} autocomplete="off" value=${value ?? ""} onInput=${onInput} ...${attributes} ...${more} />`;
  return html`<${Field} label=${label} name=${name} help=${help}>${control}<//>`;
}

/** @param {FieldProps<number | null>} props an empty field is null */
export function NumberField({ label, name, help, value, onValue, ...more }) {
  // "-" and "1.0" are on the way to a number, and must not be rewritten under the fingers.
  const [typed, setTyped] = useState("");
  const numberIn = (/** @type {string} */ text) => (text === "" ? null : Number(text));
  const onInput = (/** @type {Typed} */ { currentTarget }) => {
    setTyped(currentTarget.value);
    onValue(numberIn(currentTarget.value));
  };
  const shown = numberIn(typed) === (value ?? null) ? typed : String(value ?? "");
  const control = (/** @type {object} */ attributes) =>
    html`<input type="number" value=${shown} onInput=${onInput} ...${attributes} ...${more} />`;
  return html`<${Field} label=${label} name=${name} help=${help}>${control}<//>`;
}

/** @param {FieldProps<string> & { choices: readonly Choice[] }} props */
export function SelectField({ label, name, help, value, onValue, choices, ...more }) {
  const onChange = (/** @type {Typed} */ event) => onValue(event.currentTarget.value);
  const options = choices.map(pairOf).map(([value, text]) => html`<option key=${value} value=${value}>${text}</option>`);
  const control = (/** @type {object} */ attributes) =>
    html`<select value=${value ?? ""} onChange=${onChange} ...${attributes} ...${more}>${options}</select>`;
  return html`<${Field} label=${label} name=${name} help=${help}>${control}<//>`;
}

/** @param {FieldProps<boolean>} props */
export function Tick({ label, name, help, value, onValue, ...more }) {
  const onChange = (/** @type {Typed} */ event) => onValue(event.currentTarget.checked);
  return html`<div data-field=${name}>
    <label class="tick"><input type="checkbox" checked=${Boolean(value)} onChange=${onChange} ...${more} />${label}</label>
    ${help && html`<p class="hint">${help}</p>`}
    <${FieldProblem} name=${name} />
  </div>`;
}

/**
 * Controls that belong together. A refusal of anything in it that has no field of its own is shown here.
 *
 * @param {{ label: string, name?: string, children?: Children }} props
 */
export function Group({ label, name, children, ...more }) {
  return html`<fieldset data-field=${name} ...${more}>
    <legend>${label}</legend>
    ${children}
    <${FieldProblem} name=${name} />
  </fieldset>`;
}

/**
 * Any number of choices.
 *
 * @param {FieldProps<string[]> & { choices: readonly Choice[] }} props
 */
export function Ticks({ label, name, value, onValue, choices }) {
  const ticks = choices.map(pairOf).map(([choice, text]) => {
    const toggle = (/** @type {boolean} */ on) => onValue(on ? [...value, choice] : value.filter((it) => it !== choice));
    return html`<${Tick} key=${choice} label=${text} value=${value.includes(choice)} onValue=${toggle} />`;
  });
  return html`<${Group} class="ticks" label=${label} name=${name}>${ticks}<//>`;
}

/**
 * One of a few choices, all in sight.
 *
 * @param {FieldProps<string> & { choices: readonly Choice[] }} props
 */
export function Chips({ label, name, value, onValue, choices }) {
  const group = useId();
  const chips = choices.map(pairOf).map(
    ([choice, text]) =>
      html`<label class="chip" key=${choice}>
        <input type="radio" name=${group} checked=${choice === value} onChange=${() => onValue(choice)} />${text}
      </label>`,
  );
  return html`<${Group} class="chips" label=${label} name=${name}>${chips}<//>`;
}

/**
 * The faces of dice that were thrown at the table, in one box for each die.
 *
 * @param {Omit<FieldProps<(number | null)[]>, "label"> & { dice: readonly number[] }} props `dice` has their sides
 */
export function DiceBoxes({ name, value, onValue, dice }) {
  const boxes = dice.map((sides, index) => {
    const enter = (/** @type {number | null} */ face) => onValue(dice.map((_, at) => (at === index ? face : (value[at] ?? null))));
    const min = sides === 10 || sides === 100 ? 0 : 1; // a real d10 shows 0 for 10
    const bounds = { min, max: sides, required: true, inputmode: "numeric", placeholder: `d${sides}` };
    return html`<${NumberField} label="Die ${index + 1}, d${sides}" value=${value[index]} onValue=${enter} ...${bounds} />`;
  });
  return html`<div class="dice-boxes" data-field=${name}>${boxes}<${FieldProblem} name=${name} /></div>`;
}
