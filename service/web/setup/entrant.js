// A fighter who is about to join: where he comes from, what has been entered for him, and what is sent.

import { ClashlogError } from "../../clashlog.js";
import { explain } from "../../shared/ui/explain.js";
import { InputError } from "../../shared/ui/form.js";
import { changesIn, draftOf, newKey } from "../sheet/draft.js";
import { isWithin, pathTo } from "../sheet/fields.js";
import { placed } from "../sheet/refusals.js";

/** @import { Character, Ruleset } from "../../shared/types.js" */
/** @import { FormDraft, Json } from "../sheet/draft.js" */

export const MAX_FIGHTERS = 100;
const MAX_RADIUS = 1000;
const MAX_COORDINATE = 1_000_000;

/** Who plays a fighter, if no bot does. */
export const [NOBODY, PLAYER] = ["", "player"];

/**
 * What a fighter starts from: a preset, one of a campaign's characters or creatures, or nothing.
 *
 * @typedef {object} Source
 * @property {"blank" | "preset" | "character" | "creature"} kind
 * @property {string} id
 * @property {string} name
 * @property {string} summary
 * @property {Json} sheet
 * @property {Character} [member]
 */

/**
 * @typedef {object} Entrant
 * @property {string} key
 * @property {Source} source
 * @property {string} name
 * @property {string} side
 * @property {number | null} count
 * @property {string} playedBy `NOBODY`, `PLAYER` or a bot
 * @property {string} player the name of his seat
 * @property {string} dice empty for the fight's
 * @property {string} shown_as
 * @property {boolean} hidden
 * @property {boolean} dormant
 * @property {number | null} x
 * @property {number | null} y
 * @property {number | null} radius
 * @property {FormDraft | null} sheet null until it has been looked at
 */

/** @type {Source} */
export const BLANK = { kind: "blank", id: "", name: "", summary: "", sheet: {} };

/**
 * @param {Ruleset} ruleset
 * @returns {Source[]}
 */
export const presetsOf = ({ presets }) =>
  Object.entries(presets.fighters).map(([id, preset]) => ({ kind: "preset", id, ...preset }));

/**
 * @param {Character} member
 * @returns {Source}
 */
export function sourceOf(member) {
  const { kind, id, name, sheet, hp, max_hp } = member;
  return { kind, id, name, sheet, member, summary: hp < max_hp ? `${hp} of ${max_hp} HP` : `${max_hp} HP` };
}

/**
 * @param {Ruleset} ruleset
 * @param {Source} source
 * @param {string} side
 * @returns {Entrant}
 */
export function entrantFrom(ruleset, source, side) {
  const { member } = source;
  return {
    key: member?.kind === "character" ? member.id : newKey(),
    source,
    name: source.name,
    side,
    count: 1,
    playedBy: member?.bot ?? NOBODY,
    player: "",
    dice: member?.dice ?? "",
    shown_as: member?.shown_as ?? "",
    hidden: member?.hidden ?? false,
    dormant: member?.dormant ?? false,
    x: null,
    y: null,
    radius: member?.radius || null,
    sheet: source === BLANK ? draftOf(ruleset.forms.sheet) : null,
  };
}

/** @param {Entrant} entrant */
export const nameOf = ({ name, source }) => name.trim() || source.name || "The new fighter";

/**
 * The fields that a fighter and a campaign's character share. Throws an `InputError` that names him.
 *
 * @param {Ruleset} ruleset
 * @param {Entrant} entrant
 * @param {string} [path] his place in the request
 */
export function particularsOf(ruleset, entrant, path = "") {
  const { source, playedBy, radius, sheet } = entrant;
  const refuse = refuser(entrant, path);
  const [name, side] = [entrant.name.trim() || source.name, entrant.side.trim()];
  if (!name) refuse("name", "Give him a name.");
  if (!side) refuse("side", "Say which side he is on.");
  if (radius !== null && !(radius >= 0 && radius <= MAX_RADIUS)) refuse("radius", `A radius is from 0 to ${MAX_RADIUS} metres.`);
  return {
    name,
    side,
    sheet: sheet ? changesIn(ruleset.forms.sheet, sheet, { name: pathTo(path, "sheet"), owner: name }) : {},
    bot: [NOBODY, PLAYER].includes(playedBy) ? null : playedBy,
    dice: entrant.dice || null,
    shown_as: entrant.shown_as.trim() || null,
    hidden: entrant.hidden,
    dormant: entrant.dormant,
    radius: radius ?? 0,
  };
}

/**
 * An entrant as a fight takes him. Throws an `InputError` that names him.
 *
 * @param {Ruleset} ruleset
 * @param {Entrant} entrant
 * @param {string} [path] his place in the request
 */
export function combatantOf(ruleset, entrant, path = "") {
  const { source, x, y } = entrant;
  const count = entrant.count ?? 1;
  const refuse = refuser(entrant, path);
  if (!Number.isInteger(count) || count < 1 || count > MAX_FIGHTERS) refuse("count", `There can be from 1 to ${MAX_FIGHTERS}.`);
  if ((x === null) !== (y === null)) refuse(x === null ? "position.x" : "position.y", "A position needs both figures.");
  if ([x, y].some((it) => Math.abs(it ?? 0) > MAX_COORDINATE)) refuse("position.x", "That is off the map.");
  return {
    ...particularsOf(ruleset, entrant, path),
    ...(source.member ? { from: source.id } : { preset: source.id || undefined }),
    count: source.kind === "character" ? undefined : count,
    position: x === null || y === null ? undefined : { x, y },
  };
}

/** @type {(entrant: Entrant, path: string) => (field: string, message: string) => never} */
const refuser = (entrant, path) => (field, message) => {
  throw new InputError(`${nameOf(entrant)}: ${message}`, pathTo(path, field));
};

/**
 * The service's refusal of a fighter, reworded to name him and to stand beside his field. Other errors stay as they are.
 *
 * @param {unknown} error
 * @param {Ruleset} ruleset
 * @param {string} name
 * @param {string} [path] his place in the request
 */
export function refusalOf(error, ruleset, name, path = "") {
  if (!(error instanceof ClashlogError) || !error.field || (path && !isWithin(error.field, path))) return error;
  const sheet = pathTo(path, "sheet");
  if (!isWithin(error.field, sheet)) return new InputError(`${name}: ${explain(error)}`, error.field);
  const detail = error.message.replace(/^[^`]*?'s sheet: /, "");
  const fault = placed(ruleset.forms.sheet, error.field.slice(sheet.length + 1), detail);
  const named = fault.message.startsWith(name) ? fault.message : `${name}: ${fault.message}`;
  return new InputError(named, pathTo(sheet, fault.path));
}
