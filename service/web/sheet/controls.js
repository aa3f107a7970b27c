// The controls for single values.

import { NumberField, SelectField, TextField, Tick, Ticks } from "../../shared/ui/fields.js";
import { html, useId } from "../../shared/vendor/preact.js";
import { useEditing, useRemarks } from "./editing.js";
import { fieldNamed, itemOf, styleOf } from "./fields.js";
import { spaced } from "./reading.js";

/** @import { Card, Row } from "./draft.js" */
/** @import { FormField } from "./fields.js" */

/** @typedef {{ field: FormField, path: string, input: any, onInput: (input: any) => void }} ControlProps */

const MAX_DICE_LENGTH = 500;
const VERBATIM = { autocapitalize: "off", autocorrect: "off", spellcheck: false };

/** @param {ControlProps} props */
function useCommon({ field, path, input, onInput }) {
  return { label: field.label, value: input, onValue: onInput, ...useRemarks(path, field.hint) };
}

/** @param {ControlProps} props */
export const FlagControl = (props) => html`<${Tick} ...${useCommon(props)} />`;

/** @param {ControlProps} props */
export function NumberControl(props) {
  const { min, max, fractional, default: placeholder } = props.field;
  return html`<${NumberField} ...${useCommon(props)} ...${{ min, max, placeholder }} step=${fractional ? "any" : 1} />`;
}

/** @param {ControlProps} props */
export const DiceControl = (props) =>
  html`<${TextField} ...${useCommon(props)} class="dice" maxlength=${MAX_DICE_LENGTH} ...${VERBATIM} />`;

/** @param {ControlProps} props */
export const CommasControl = (props) => html`<${TextField} ...${useCommon(props)} maxlength=${2000} ...${VERBATIM} />`;

/** @param {ControlProps} props */
export function TextControl(props) {
  const { field, input, onInput } = props;
  const { form, inputs } = useEditing();
  const table = fieldNamed(form, field.among);
  const own = table && styleOf(table, form) === "rows" ? inputs[table.name].map((/** @type {Row} */ row) => row.name) : [];
  const names = own.length ? own : (field.suggestions ?? []).map((name) => spaced(field, name));
  const onValue = (/** @type {string} */ text) => onInput({ ...input, text });
  const list = useId();
  return html`<${TextField} ...${useCommon(props)} value=${input.text} onValue=${onValue} list=${list} maxlength=${field.max} />
    <${Suggestions} id=${list} names=${names} />`;
}

/** @param {{ id: string, names: string[] }} props */
export const Suggestions = ({ id, names }) =>
  html`<datalist id=${id}>${names.map((name) => html`<option value=${name} />`)}</datalist>`;

/** @param {ControlProps} props */
export function ChoiceControl(props) {
  const { field, input, onInput } = props;
  const listed = field.choices ?? [];
  const blank = field.required || field.default != null ? [] : [["", "Not set"]];
  const choices = [...blank, ...listed.map(({ value, label }) => [String(value), label])];
  const onValue = (/** @type {string} */ chosen) => onInput(listed.find(({ value }) => String(value) === chosen)?.value ?? null);
  return html`<${SelectField} ...${useCommon(props)} value=${String(input ?? "")} onValue=${onValue} choices=${choices} />`;
}

/**
 * Picks one of a list's items, such as the weapon in a hand.
 *
 * @param {ControlProps} props
 */
export function PointerControl(props) {
  const cards = /** @type {Card[]} */ (useEditing().inputs[props.field.among ?? ""]);
  const choices = [["", "Nothing"], ...cards.map(({ key, title }) => [key, title || "Unnamed"])];
  const value = cards.some(({ key }) => key === props.input) ? props.input : "";
  const onValue = (/** @type {string} */ key) => props.onInput(key || null);
  return html`<${SelectField} ...${useCommon(props)} value=${value} onValue=${onValue} choices=${choices} />`;
}

/** @param {ControlProps} props */
export function TicksControl(props) {
  const choices = (itemOf(props.field).choices ?? []).map(({ value, label }) => [value, label]);
  return html`<${Ticks} ...${useCommon(props)} choices=${choices} />`;
}

/** @param {ControlProps} props */
export const OtherControl = ({ field }) =>
  html`<p class="hint">“${field.label}” cannot be edited here, and stays as it is.</p>`;
