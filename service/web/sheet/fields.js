// What the editors ask of a field, as the service describes it in a ruleset's `forms`.

/** @typedef {import("../../shared/types.js").Schemas["FormField"]} FormField */

/**
 * @param {readonly FormField[] | undefined} fields
 * @param {string | null | undefined} name
 */
export const fieldNamed = (fields, name) => fields?.find((field) => field.name === name);

/** @param {FormField} listOrTable */
export const itemOf = ({ item }) => /** @type {FormField} */ (item);

/**
 * Whether the items of a list have ids. Each is then shown with one name, from which its id is made.
 *
 * @param {FormField} list
 */
export const hasIds = (list) => fieldNamed(list.item?.fields, "id")?.kind === "text";

/**
 * The fields of a list's items, without those that the one name stands for.
 *
 * @param {FormField} list
 */
export const figuresOf = (list) =>
  (itemOf(list).fields ?? []).filter(({ name }) => !hasIds(list) || !["id", "name"].includes(name));

/**
 * How a field is edited. That is its kind, but lists, tables and texts come in several forms.
 *
 * @param {FormField} field
 * @param {readonly FormField[]} form the fields at the top of the sheet
 */
export function styleOf(field, form) {
  const { kind, item } = field;
  if (kind === "text" && fieldNamed(form, field.among)?.kind === "list") return "pointer";
  if (kind === "table") return field.choices?.length ? "keyed" : "rows";
  if (kind !== "list") return kind;
  if (item?.kind === "group") return "cards";
  if (item?.kind === "choice") return "ticks";
  return item?.kind === "number" || item?.kind === "text" ? "commas" : "other";
}

/** @typedef {ReturnType<typeof styleOf>} Style */

/**
 * @param {string} parent
 * @param {string} name
 */
export const pathTo = (parent, name) => [parent, name].filter(Boolean).join(".");

/**
 * Whether `path` is `outer`, or lies inside it.
 *
 * @type {(path: string, outer: string) => boolean}
 */
export const isWithin = (path, outer) => path === outer || path.startsWith(`${outer}.`) || path.startsWith(`${outer}[`);

/**
 * "a weapon", or "an action".
 *
 * @param {FormField} listOrTable
 */
export const oneOf = ({ noun }) => (noun ? `${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}` : "one");
