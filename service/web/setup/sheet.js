// Editors for a sheet and for a game's options, made from what the rule set says of them.

import { h } from "../ui/dom.js";
import { checkbox, field, number, select, text, tick } from "../ui/forms.js";
import { plain, title } from "../ui/words.js";

/** @import { Ruleset } from "../types.js" */
/** @typedef {Record<string, any>} Json */
/** @typedef {{ element: HTMLElement, read: () => unknown }} Control */

/**
 * `changes` gives the fields that differ from `sheet`, which is how the service takes them.
 *
 * @param {Ruleset} ruleset
 * @param {Json} sheet
 */
export function sheetEditor(ruleset, sheet) {
  const controls = Object.entries(fieldsOf(ruleset.schemas.sheet)).map(([name, schema]) => {
    const control = controlFor(title(name), schema, sheet[name] ?? schema.default);
    const unset = schema.required && !(name in sheet); // sent even as it first shows
    return { name, ...control, before: unset ? undefined : JSON.stringify(control.read()) };
  });
  const weapons = Object.keys(ruleset.presets.weapons);
  const of = (/** @type {string} */ selector) => controls.map((it) => it.element).filter((it) => it.matches(selector));
  return {
    element: h(
      "div",
      { class: "stack" },
      h("div", { class: "fields" }, of(".field:not(.long)")),
      h("div", { class: "ticks" }, of(".tick")),
      of(".long"),
      weapons.length > 0 && h("small", {}, `A weapon may be given by name: ${weapons.join(", ")}.`),
    ),
    changes: () => changesIn(controls),
  };
}

/**
 * The schema of each field of an object, with references followed, and whether the field is `required`.
 *
 * @param {Json} schema
 * @returns {Record<string, Json>}
 */
function fieldsOf(schema) {
  /** @type {(node: Json) => Json} */
  const resolve = (node) => {
    if (node.$ref) return schema.$defs[node.$ref.split("/").at(-1)];
    return node.anyOf ? resolve(node.anyOf.find((/** @type {Json} */ it) => it.type !== "null")) : node;
  };
  const { properties, required = [] } = resolve(schema);
  return Object.fromEntries(
    Object.entries(properties).map(([name, node]) => [
      name,
      { ...resolve(node), default: node.default, required: required.includes(name) },
    ]),
  );
}

/** @param {{ name: string, read: () => unknown, before?: string }[]} controls */
function changesIn(controls) {
  const changed = controls.filter(({ read, before }) => JSON.stringify(read()) !== before);
  return Object.fromEntries(changed.map(({ name, read }) => [name, read()]));
}

/**
 * @param {string} label
 * @param {Json} schema
 * @param {any} value
 * @returns {Control}
 */
function controlFor(label, schema, value) {
  if (schema.type === "boolean") {
    const box = checkbox(value);
    return { element: tick(label, box), read: () => box.checked };
  }
  if (schema.enum) return menuOf(label, schema.enum, value);
  if (schema.type === "integer" || schema.type === "number") {
    const box = number({ value, min: schema.minimum, max: schema.maximum, step: schema.type === "number" && "any" });
    return { element: field(label, box), read: () => (box.value ? box.valueAsNumber : null) };
  }
  if (schema.type === "string") {
    const box = text({ value });
    return { element: field(label, box), read: () => box.value.trim() || null };
  }
  const written = value == null ? "" : JSON.stringify(value).replaceAll(',"', ', "');
  const area = h(
    "textarea",
    { class: "code", rows: Math.min(6, Math.ceil((written.length + 1) / 55)), spellcheck: "false" },
    written,
  );
  const element = field(`${label}, as JSON`, area);
  element.classList.add("long");
  return { element, read: () => withRemovals(value, parsed(label, area.value)) };
}

/**
 * The service merges objects, so a key that was deleted in the editor is sent as null.
 *
 * @param {any} before
 * @param {any} after
 */
function withRemovals(before, after) {
  if (![before, after].every((it) => it?.constructor === Object)) return after;
  return { ...Object.fromEntries(Object.keys(before).map((key) => [key, null])), ...after };
}

/**
 * @param {string} label
 * @param {string} written
 */
function parsed(label, written) {
  try {
    return written.trim() ? JSON.parse(written) : null;
  } catch (error) {
    throw new Error(`${label} is not JSON: ${/** @type {Error} */ (error).message}`);
  }
}

/**
 * `changes` gives the options that differ from `values`, or from the defaults.
 *
 * @param {Ruleset} ruleset
 * @param {Json} [values]
 */
export function optionsEditor(ruleset, values = {}) {
  const schemas = fieldsOf(ruleset.schemas.options);
  const controls = ruleset.options.map(({ name, choices, description, default: fallback }) => {
    const value = values[name] ?? fallback;
    const control = choices.length ? menuOf(title(name), choices, value) : controlFor(title(name), schemas[name], value);
    if (description) control.element.append(h("small", {}, description));
    return { name, ...control, before: JSON.stringify(control.read()) };
  });
  return {
    element: h(
      "div",
      { class: "fields explained" },
      controls.map(({ element }) => element),
    ),
    changes: () => changesIn(controls),
  };
}

/**
 * @param {string} label
 * @param {readonly unknown[]} choices
 * @param {unknown} value
 * @returns {Control}
 */
function menuOf(label, choices, value) {
  const menu = select(
    choices.map((choice) => [String(choice), title(plain(choice))]),
    String(value),
  );
  return { element: field(label, menu), read: () => choices[menu.selectedIndex] };
}
