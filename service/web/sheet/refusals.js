// The service's remarks on a sheet, in the words and places of its editor.

import { inPlainWords } from "../../shared/ui/explain.js";
import { fieldNamed, styleOf } from "./fields.js";

/** @import { FormField } from "./fields.js" */

/**
 * The field that a fault belongs beside, and the fault with labels in place of the names of fields.
 *
 * @param {readonly FormField[]} form
 * @param {string | null} path within the sheet
 * @param {string} detail
 */
export function placed(form, path, detail) {
  const found = locate(form, path ?? "");
  const quoted = [...detail.matchAll(/`([^`]*)`/g)].map(([, name]) => name);
  // A fault of a whole sheet or weapon goes to the first of its fields that it mentions.
  const mentioned = found.isWhole ? quoted.map((name) => fieldNamed(found.scope, name)).find(Boolean) : undefined;
  const labelOf = (/** @type {string} */ name) => (fieldNamed(found.scope, name) ?? fieldNamed(form, name))?.label;
  return {
    path: [found.path, mentioned?.name].filter(Boolean).join("."),
    field: mentioned ?? found.field,
    message: inPlainWords(detail, labelOf),
  };
}

/**
 * The longest part of a path that has a place in the editor. `scope` has the fields around it or, if it `isWhole`, in it.
 *
 * @param {readonly FormField[]} form
 * @param {string} path
 */
function locate(form, path) {
  let found = { path: "", field: /** @type {FormField | undefined} */ (undefined), scope: form, isWhole: true };
  for (const [, name, index = ""] of path.matchAll(/([^.[]+)(\[[^\]]*\])?/g)) {
    const field = found.isWhole ? fieldNamed(found.scope, name) : undefined;
    if (!field) break;
    const isCard = Boolean(index) && styleOf(field, form) === "cards";
    const inner = isCard ? field.item?.fields : field.fields;
    const longer = `${found.path && `${found.path}.`}${name}${isCard ? index : ""}`;
    found = { path: longer, field, scope: inner ?? found.scope, isWhole: Boolean(inner) };
  }
  return found;
}
