// Errors in words for a player.

import { ClashlogError } from "../../clashlog.js";

/**
 * The service says in its schema's terms why it cannot read a value. The field is pointed at on the screen.
 *
 * @type {[RegExp, string][]}
 */
const REWORDINGS = [
  [/^(Expected `str` of length >= 1\b|Object missing required field|Expected .*, got `null`).*/, "Fill this in."],
  [/^Expected `str` of length <= (\d+).*/, "Use at most $1 characters."],
  [/^Expected `(?:array|object)` of length >= (\d+).*/, "Choose at least $1."],
  [/^Expected `(?:array|object)` of length <= (\d+).*/, "There can be at most $1."],
  [/^Expected `(?:int|float)` >= (-?\d+(?:\.\d*[1-9])?).*/, "Enter $1 or more."],
  [/^Expected `(?:int|float)` > (-?\d+(?:\.\d*[1-9])?).*/, "Enter more than $1."],
  [/^Expected `(?:int|float)` <= (-?\d+(?:\.\d*[1-9])?).*/, "Enter $1 or less."],
  [/^Expected `int.*/, "Enter a whole number."],
  [/^(Expected `|Invalid enum value|Invalid value).*/, "That cannot be used here."],
];

/**
 * The service names by its id what has gone or changed hands since the screen offered it.
 *
 * @type {[RegExp, string][]}
 */
const WITHOUT_IDS = [
  [/^(There is|The campaign has) no (combatant|character|character or creature) `.*/, "That fighter is no longer here."],
  [/^There is no (effect|seat|dispute|contest) `.*/, "That $1 is no longer here."],
  [/^Your seat does not act for `.*/, "You no longer play that fighter."],
  [/^`.*` cannot go next\..*/, "That fighter cannot go next."],
  [/ is in the fight `\w+`/, " is in a fight"],
];

/**
 * An error's sentence, with the rule that refused, if one did.
 *
 * @param {unknown} error
 */
export function explain(error) {
  if (!(error instanceof ClashlogError)) return /** @type {Error} */ (error).message;
  const { status, message, rule } = error;
  if (!status) return "Clashlog cannot be reached. Check the connection.";
  const rewording = [...(status === 400 ? REWORDINGS : []), ...WITHOUT_IDS].find(([pattern]) => pattern.test(message));
  if (rewording) return message.replace(...rewording);
  return inPlainWords(rule && !message.includes(rule) ? `${message} (Rule ${rule})` : message);
}

/**
 * A sentence of the service's without the marks of code. `labelOf` may know what a field is called on the screen.
 *
 * @param {string} detail
 * @param {(name: string) => string | undefined} [labelOf]
 */
export function inPlainWords(detail, labelOf = () => undefined) {
  const shown = (/** @type {string} */ name) => labelOf(name) ?? (/^\w+$/.test(name) ? name.replaceAll("_", " ") : name);
  return detail.replace(/\bthe id `/g, "the name `").replace(/`([^`]*)`/g, (_, name) => `“${shown(name)}”`);
}
