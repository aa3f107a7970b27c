// A sheet, or a game's options, while they are being edited. A draft is plain JSON and may hold anything half typed.

import { InputError } from "../../shared/ui/form.js";
import { title } from "../../shared/ui/words.js";
import { figuresOf, hasIds, itemOf, pathTo, styleOf } from "./fields.js";
import { read, spaced } from "./reading.js";

/** @import { FormField } from "./fields.js" */

/** @typedef {Record<string, any>} Json */
/** @typedef {{ was: Json, now: Json }} FormDraft `was` is the value that editing began with, and `now` has each field's input */
/** @typedef {{ text: string, was?: string }} Text `was` keeps the spelling of a name that is shown with spaces */
/** @typedef {{ key: string, name: string, was?: string[], input: any }} Row a table's entry, which `was` under these names */
/** @typedef {{ key: string, title: string, was?: { id: string, name?: string }, inputs: Json }} Card a list's item */

export const newKey = () => Math.random().toString(36).slice(2);

/**
 * @param {readonly FormField[]} form a ruleset's `forms.sheet` or `forms.options`
 * @param {Json} [value] by default, a blank one
 * @returns {FormDraft}
 */
export function draftOf(form, value = {}) {
  const now = inputsFor(form, value, form);
  const given = Object.entries(read(form, now).value).filter(([name]) => name in value);
  return { was: Object.fromEntries(given), now };
}

/**
 * What to send for a draft. The service merges that into what it has, so whatever was deleted is there as null.
 * Throws an `InputError` for the first field that is wrong.
 *
 * @param {readonly FormField[]} form
 * @param {FormDraft} draft
 * @param {{ name?: string, owner?: string }} [place] the editor's `name`, and the fighter whom an error is to name
 */
export function changesIn(form, { was, now }, { name = "", owner } = {}) {
  const { value, faults } = read(form, now);
  const [fault] = faults;
  if (fault) throw new InputError(owner ? `${owner}: ${fault.message}` : fault.message, pathTo(name, fault.path));
  const changed = Object.entries(withDeletions(was, value));
  return Object.fromEntries(changed.filter(([field]) => JSON.stringify(was[field]) !== JSON.stringify(value[field])));
}

/** @type {(was: any, now: any) => any} */
function withDeletions(was, now) {
  if (![was, now].every((it) => it && typeof it === "object" && !Array.isArray(it))) return now;
  const deleted = Object.keys(was).map((name) => [name, null]);
  const kept = Object.entries(now).map(([name, value]) => [name, withDeletions(was[name], value)]);
  return Object.fromEntries([...deleted, ...kept]);
}

/** @type {(fields: readonly FormField[], value: Json, form: readonly FormField[]) => Json} */
export const inputsFor = (fields, value, form) =>
  Object.fromEntries(fields.map((field) => [field.name, inputFor(field, value[field.name] ?? field.default, form)]));

/**
 * What a field's control holds for a value. Without a value, a required field starts with a likely one.
 *
 * @type {(field: FormField, value: any, form: readonly FormField[]) => any}
 */
export function inputFor(field, value, form) {
  switch (styleOf(field, form)) {
    case "flag":
      return Boolean(value);
    case "number":
      return value ?? field.typical ?? null;
    case "choice":
      return value ?? (field.required ? field.choices?.[0].value : null);
    case "dice":
      return String(value ?? "");
    case "text":
      return value == null ? { text: "" } : { text: spaced(field, value), was: value };
    case "group":
      return value || field.required ? inputsFor(field.fields ?? [], value ?? {}, form) : null;
    case "ticks":
      return value ?? [];
    case "commas":
      return (value ?? []).join(", ");
    case "cards":
      return (value ?? []).map((/** @type {Json | string} */ item) => cardFor(field, item, form));
    case "keyed":
      return Object.fromEntries(Object.entries(value ?? {}).map(([name, it]) => [name, inputFor(itemOf(field), it, form)]));
    case "rows":
      return rowsFor(field, value ?? {}, [], form);
    default:
      return value ?? null;
  }
}

/**
 * A card's key is at first its id, which is how the fields that point at it find it.
 *
 * @param {FormField} list
 * @param {Json | string} item its figures, or the id of a ready one
 * @param {readonly FormField[]} form
 * @returns {Card}
 */
export function cardFor(list, item, form) {
  const value = typeof item === "string" ? (list.ready?.find(({ id }) => id === item) ?? { id: item }) : item;
  const { id, name } = /** @type {Json} */ (value);
  const inputs = inputsFor(figuresOf(list), value, form);
  if (!hasIds(list) || !id) return { key: newKey(), title: "", inputs };
  return { key: id, title: name ?? title(id), was: { id, name }, inputs };
}

/** @type {(table: FormField, value: Json, outer: string[], form: readonly FormField[]) => Row[]} */
function rowsFor(table, value, outer, form) {
  return Object.entries(value).flatMap(([name, it]) => {
    const was = [...outer, name];
    if (table.nested && !outer.length && typeof it === "object") return rowsFor(table, it, was, form);
    return { key: newKey(), name: spaced(table, was.join(".")), was, input: inputFor(itemOf(table), it, form) };
  });
}
