// What every control of one editor shares: the whole draft, and what there is to say about each field.

import { useProblem } from "../../shared/ui/form.js";
import { createContext, html, useContext } from "../../shared/vendor/preact.js";
import { isWithin, pathTo } from "./fields.js";

/** @import { Json } from "./draft.js" */
/** @import { FormField } from "./fields.js" */

/**
 * @typedef {object} Editing
 * @property {readonly FormField[]} form
 * @property {Json} inputs
 * @property {string} name the request's path to what is edited
 * @property {Map<string, string>} faults by path
 * @property {Map<string, string>} notes by path. Each takes the place of its field's hint
 */

export const EditingContext = createContext(/** @type {Editing} */ (/** @type {unknown} */ (null)));

export const useEditing = () => useContext(EditingContext);

/**
 * The props that give a control its place in the request, and its hint or its fault.
 *
 * @param {string} path
 * @param {string} [hint]
 */
export function useRemarks(path, hint) {
  const { name: outer, faults, notes } = useEditing();
  const name = pathTo(outer, path);
  const isRefused = Boolean(useProblem(name));
  const fault = isRefused ? undefined : faults.get(path);
  if (!fault) return { name, help: notes.get(path) ?? hint };
  return { name, help: html`<span class="problem" role="status">${fault}</span>`, "aria-invalid": true };
}

/**
 * Marks what is folded away, if there is a fault in it.
 *
 * @param {{ paths: string[] }} props
 */
export function FaultMark({ paths }) {
  const isAtFault = [...useEditing().faults.keys()].some((path) => paths.some((outer) => isWithin(path, outer)));
  return isAtFault ? html`<span class="problem">Has a mistake. </span>` : null;
}
