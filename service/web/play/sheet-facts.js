// A sheet to read, in the words of the game's form.

import { title, words } from "../../shared/ui/words.js";
import { html } from "../../shared/vendor/preact.js";

/** @import { Schemas } from "../../shared/types.js" */
/** @typedef {Schemas["FormField"]} FormField */

/** @param {{ fields: readonly FormField[], sheet: Record<string, any> }} props */
export function SheetFacts({ fields, sheet }) {
  const rows = fields.flatMap((field) => {
    const value = sheet[field.name] ?? field.default;
    if (!shown(field, value) || (field.rare && value === field.default)) return [];
    const holdsThings = field.kind === "list" && field.item?.kind === "group";
    const things = holdsThings && value.map((/** @type {any} */ it) => thing(field.item?.fields ?? [], it));
    return html`<dt>${field.label}</dt><dd>${things || shown(field, value)}</dd>`;
  });
  return html`<dl class="facts">${rows}</dl>`;
}

/**
 * A weapon, a spell or the like: its name, and those of its figures that are not the usual.
 *
 * @type {(fields: readonly FormField[], value: any) => unknown}
 */
function thing(fields, { id, name, ...figures }) {
  return html`<p>${name ?? title(id ?? "")} <small>${inLine(fields, figures)}</small></p>`;
}

/** @type {(fields: readonly FormField[], values: Record<string, any>) => string} */
const inLine = (fields, values) =>
  fields
    .filter((field) => values[field.name] !== field.default && shown(field, values[field.name]))
    .map(
      (field) =>
        field.label.toLowerCase() + (values[field.name] === true ? "" : ` ${shown(field, values[field.name])}`),
    )
    .join(", ");

/**
 * A value as text, which is empty if there is nothing to say.
 *
 * @type {(field: FormField | null | undefined, value: any) => string}
 */
function shown(field, value) {
  if (value == null || value === false) return "";
  if (value === true) return "Yes";
  if (Array.isArray(value))
    return value.map((it) => shown(field?.item, it)).join(field?.item?.kind === "group" ? "; " : ", ");
  if (field?.kind === "group") return inLine(field.fields ?? [], value);
  if (typeof value === "object")
    return Object.entries(value)
      .map(([name, it]) => `${words(name)} ${shown(field?.item, it)}`)
      .join(", ");
  const choice = field?.choices?.find((it) => it.value === value);
  return choice?.label ?? (field?.among || field?.identifier ? words(value) : String(value));
}
