// Turns the inputs of a draft into the value that the service takes, and says what is wrong with them.

import { title } from "../../shared/ui/words.js";
import { fieldNamed, figuresOf, hasIds, itemOf, pathTo, styleOf } from "./fields.js";

/** @import { Card, Json, Row, Text } from "./draft.js" */
/** @import { FormField } from "./fields.js" */

/** @typedef {{ path: string, message: string, isBlank?: boolean }} Fault one that `isBlank` is only not filled in yet */

const MAX_ID_STEM = 60;

/**
 * Fields that are at their defaults, or wrong, are left out of the value.
 *
 * @param {readonly FormField[]} form
 * @param {Json} inputs
 */
export function read(form, inputs) {
  const reader = new Reader(form, inputs);
  return { value: reader.group(form, inputs, ""), faults: reader.faults };
}

/**
 * A name as it is shown: with spaces, if it is one that the rules spell with underscores.
 *
 * @param {FormField} field
 * @param {string} name
 */
export const spaced = (field, name) =>
  field.identifier || field.among || field.suggestions?.length ? name.replaceAll("_", " ") : name;

const loosely = (/** @type {string} */ name) => name.trim().toLowerCase().replaceAll("_", " ");

const idFrom = (/** @type {string} */ name) => loosely(name).replace(/[\s/\\?#%]+/g, "_").slice(0, MAX_ID_STEM);

/** @type {(typed: string, known?: readonly string[]) => string} */
const spelledAs = (typed, known = []) => known.find((name) => loosely(name) === loosely(typed)) ?? typed.trim();

class Reader {
  /** @type {Fault[]} */
  faults = [];
  #form;
  #inputs;

  /**
   * @param {readonly FormField[]} form
   * @param {Json} inputs
   */
  constructor(form, inputs) {
    this.#form = form;
    this.#inputs = inputs;
  }

  /** @type {(fields: readonly FormField[], inputs: Json, path: string) => Json} */
  group(fields, inputs, path) {
    const entries = fields.flatMap((field) => {
      const value = this.#field(field, inputs[field.name], pathTo(path, field.name));
      const isDefault = field.kind !== "table" && JSON.stringify(value) === JSON.stringify(field.default);
      return value === undefined || isDefault ? [] : [[field.name, value]];
    });
    return Object.fromEntries(entries);
  }

  /** @type {(field: FormField, input: any, path: string) => unknown} */
  #field(field, input, path) {
    const before = this.faults.length;
    const value = this.#value(field, input, path) ?? undefined;
    if (value === undefined && field.required && this.faults.length === before) {
      this.faults.push({ path, message: `Fill in “${field.label}”.`, isBlank: true });
    }
    return value;
  }

  /** @type {(field: FormField, input: any, path: string) => unknown} */
  #value(field, input, path) {
    if (input == null) return undefined;
    switch (styleOf(field, this.#form)) {
      case "number":
        return this.#number(field, input, path);
      case "dice":
        return /^-?\d{1,9}$/.test(input.trim()) ? Number(input) : input.trim() || undefined;
      case "text":
        return this.#text(field, input);
      case "pointer":
        return this.#pointer(field, input);
      case "group":
        return this.group(field.fields ?? [], input, path);
      case "commas":
        return this.#commas(field, input, path);
      case "cards":
        return this.#cards(field, input, path);
      case "keyed":
        return this.#keyed(field, input, path);
      case "rows":
        return this.#rows(field, input, path);
      default:
        return input;
    }
  }

  /** @type {(path: string, message: string) => undefined} */
  #refuse(path, message) {
    this.faults.push({ path, message });
    return undefined;
  }

  /** @type {(field: FormField, number: number, path: string) => number | undefined} */
  #number({ label, min, max, fractional }, number, path) {
    const [low, high] = [min, max].map((bound) => bound?.toLocaleString("en"));
    if (!fractional && !Number.isInteger(number)) return this.#refuse(path, `“${label}” takes whole numbers.`);
    if (min != null && number < min) return this.#refuse(path, `“${label}” must be at least ${low}.`);
    if (max != null && number > max) return this.#refuse(path, `“${label}” must be at most ${high}.`);
    return number;
  }

  /** @type {(field: FormField, input: Text) => string | undefined} */
  #text(field, { text, was }) {
    if (was !== undefined && text === spaced(field, was)) return was;
    if (!text.trim()) return undefined;
    if (field.identifier) return idFrom(text);
    const table = fieldNamed(this.#form, field.among);
    if (!table || styleOf(table, this.#form) !== "rows") return spelledAs(text, field.suggestions);
    const names = this.#inputs[table.name].map((/** @type {Row} */ row) => namesOf(table, row).join("."));
    return spelledAs(text, [...names, ...(field.suggestions ?? [])]);
  }

  /** @type {(field: FormField, key: string) => string | undefined} */
  #pointer(field, key) {
    const list = /** @type {FormField} */ (fieldNamed(this.#form, field.among));
    const cards = /** @type {Card[]} */ (this.#inputs[list.name]);
    return identitiesOf(list, cards)[cards.findIndex((card) => card.key === key)]?.id;
  }

  /** @type {(list: FormField, text: string, path: string) => unknown[]} */
  #commas(list, text, path) {
    const item = { ...itemOf(list), label: list.label };
    const parts = text.split(item.kind === "number" ? /[,\s]/ : ",").filter((part) => part.trim());
    const values = parts.map((part) => this.#value(item, item.kind === "number" ? Number(part) : { text: part }, path));
    return values.filter((value) => value !== undefined);
  }

  /** @type {(list: FormField, cards: Card[], path: string) => Json[]} */
  #cards(list, cards, path) {
    const identities = hasIds(list) ? identitiesOf(list, cards) : [];
    const met = new Set();
    return cards.map((card, index) => {
      if (hasIds(list)) this.#checkName(list, card.title, met, `${path}[${index}].id`);
      return { ...identities[index], ...this.group(figuresOf(list), card.inputs, `${path}[${index}]`) };
    });
  }

  /** @type {(table: FormField, inputs: Json, path: string) => Json | undefined} */
  #keyed(table, inputs, path) {
    const present = (table.choices ?? []).filter(({ value }) => Object.hasOwn(inputs, value));
    const fields = present.map(({ value, label }) => ({ ...itemOf(table), name: String(value), label }));
    return unlessEmpty(table, this.group(fields, inputs, path));
  }

  /** @type {(table: FormField, rows: Row[], path: string) => Json | undefined} */
  #rows(table, rows, path) {
    /** @type {Json} */
    const entries = Object.create(null);
    const met = new Set();
    for (const [index, row] of rows.entries()) {
      if (!row.name.trim() && row.input === null) continue;
      if (!this.#checkName(table, row.name, met, `${path}[${index}].name`)) continue;
      const value = this.#field({ ...itemOf(table), label: row.name.trim() }, row.input, `${path}[${index}].value`);
      if (value === undefined) continue;
      const [name, inner] = namesOf(table, row);
      const held = entries[name];
      if (held !== undefined && (inner === undefined || typeof held !== "object")) {
        this.#refuse(`${path}[${index}].name`, `“${name}” cannot be both a figure and a group.`);
      } else entries[name] = inner === undefined ? value : { ...Object(held), [inner]: value };
    }
    return unlessEmpty(table, entries);
  }

  /** @type {(listOrTable: FormField, name: string, met: Set<string>, path: string) => boolean} */
  #checkName({ noun }, name, met, path) {
    const key = loosely(name);
    if (!key) this.faults.push({ path, message: `Give this ${noun ?? "one"} a name.`, isBlank: true });
    else if (met.has(key)) this.#refuse(path, `“${name.trim()}” is there twice.`);
    else return Boolean(met.add(key));
    return false;
  }
}

/**
 * An empty table is left out, unless that would bring back the entries of its default.
 *
 * @type {(table: FormField, entries: Json) => Json | undefined}
 */
const unlessEmpty = (table, entries) =>
  table.required || Object.keys({ ...Object(table.default), ...entries }).length ? entries : undefined;

/**
 * A row's name as the service spells it. In a nested table, `skills.sword` is two names.
 *
 * @type {(table: FormField, row: Row) => string[]}
 */
function namesOf(table, { name, was }) {
  if (was && name === spaced(table, was.join("."))) return was;
  const dotted = table.nested ? /^([^.]+)\.(.+)$/.exec(name.trim()) : null;
  return dotted ? dotted.slice(1).map((part) => part.trim()) : [spelledAs(name, table.suggestions)];
}

/**
 * The `id` and `name` of each card. An item that can have a name keeps its id when it is renamed.
 *
 * @type {(list: FormField, cards: Card[]) => { id: string, name?: string }[]}
 */
function identitiesOf(list, cards) {
  const takesName = Boolean(fieldNamed(itemOf(list).fields, "name"));
  const taken = new Set();
  return cards.map(({ title: typed, was }) => {
    const name = typed.trim();
    const stem = was && (takesName || name === title(was.id)) ? was.id : idFrom(name);
    let id = stem;
    for (let number = 2; taken.has(id); number++) id = `${stem.slice(0, MAX_ID_STEM)}_${number}`;
    taken.add(id);
    return takesName && (name === was?.name || name !== title(id)) ? { id, name } : { id };
  });
}
