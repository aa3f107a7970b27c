// A JSON Schema as a list of fields. A named shape unfolds when asked, so a recursive one is no trouble.

import { fill, h } from "../ui/dom.js";

/** @typedef {Record<string, any>} Schema */

/**
 * Text with `code` in backticks.
 *
 * @param {string} [text]
 */
export const prose = (text = "") =>
  text
    .split("\n\n")
    .filter(Boolean)
    .map((paragraph) =>
      h(
        "p",
        {},
        paragraph.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part)),
      ),
    );

/** @param {Schema} schema */
const nameOf = (schema) => schema.$ref.split("/").at(-1);

/**
 * @param {Schema} schema
 * @returns {Schema[]}
 */
const parts = (schema) =>
  schema.anyOf ?? schema.oneOf ?? schema.prefixItems ?? [schema.items ?? schema.additionalProperties].filter(Boolean);

/**
 * @param {Schema} schema
 * @returns {string}
 */
function signature(schema) {
  if (schema.$ref) return nameOf(schema);
  if (schema.enum) return schema.enum.map((/** @type {unknown} */ it) => JSON.stringify(it)).join(" | ");
  const inner = parts(schema).map(signature).join(" | ");
  if (schema.type === "array") return `[${inner}]`;
  if (schema.type === "object") return inner ? `{name: ${inner}}` : "object";
  const bounds = `${schema.minimum ?? ""}…${schema.maximum < 2 ** 31 ? schema.maximum : ""}`;
  return inner || `${schema.type ?? "any"}${bounds === "…" ? "" : ` ${bounds}`}`;
}

/**
 * @param {Schema} schema
 * @param {Record<string, Schema>} shapes
 * @returns {HTMLElement}
 */
export function shape(schema, shapes) {
  if (schema.$ref) return shape(shapes[nameOf(schema)], shapes);
  const fields = Object.entries(schema.properties ?? {}).map(([name, field]) =>
    h(
      "li",
      {},
      h("code", { class: "name" }, name),
      h(
        "div",
        {},
        h("code", { class: "type" }, signature(field)),
        schema.required?.includes(name) && h("small", {}, " required"),
        field.default != null && h("small", {}, ` default ${JSON.stringify(field.default)}`),
        prose(field.description),
        folds(field, shapes),
      ),
    ),
  );
  const rest = () => (parts(schema).length ? folds(schema, shapes) : h("code", { class: "type" }, signature(schema)));
  return h("div", { class: "shape" }, prose(schema.description), fields.length ? h("ul", {}, fields) : rest());
}

/**
 * A fold for each shape that a type is made of.
 *
 * @param {Schema} schema
 * @param {Record<string, Schema>} shapes
 * @returns {HTMLElement[]}
 */
function folds(schema, shapes) {
  if (!schema.$ref && !schema.properties) return parts(schema).flatMap((part) => folds(part, shapes));
  const body = h("div");
  const ontoggle = () => body.hasChildNodes() || fill(body, shape(schema, shapes));
  return [
    h("details", { ontoggle }, h("summary", {}, schema.$ref ? nameOf(schema) : (schema.title ?? "object")), body),
  ];
}
