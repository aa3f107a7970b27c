// The side that a newcomer most likely joins.

import { title } from "../../shared/ui/words.js";

/** @import { Table } from "../../shared/model/table.js" */
/** @import { Character } from "../../shared/types.js" */
/** @import { Source } from "./entrant.js" */

export const [PARTY, FOES] = ["Party", "Foes"];

/** @type {(a: string, b: string) => boolean} */
export const isSameSide = (a, b) => a.trim().toLowerCase() === b.trim().toLowerCase();

/**
 * The first of `candidates` that is none of the players' sides, or else a new side.
 *
 * @param {string[]} candidates
 * @param {string[]} players
 */
export const opposing = (candidates, players) =>
  [...candidates, FOES, "Others"].find((side) => !players.some((it) => isSameSide(it, side))) ?? FOES;

/**
 * A character joins his own side. Anyone else joins the foes: the last side that is not the first, and has no player.
 *
 * @param {Table} table
 * @param {Source} source
 */
export function sideInFight(table, { member }) {
  const { combatants, seats } = table.state;
  const known = (/** @type {string} */ side) => table.sides.find((it) => isSameSide(it, side)) ?? title(side);
  if (member?.kind === "character") return known(member.side);
  const seated = new Set(seats.flatMap((seat) => seat.combatants));
  const played = combatants.filter(({ id }) => seated.has(id)).map(({ side }) => side);
  const isNamed = table.sides.some((side) => isSameSide(side, PARTY) || isSameSide(side, FOES));
  const players = [PARTY, ...(played.length || isNamed ? played : table.sides.slice(0, 1))];
  return known(opposing(table.sides.toReversed(), players));
}

/**
 * The side of a campaign's first character, or of its first creature.
 *
 * @param {readonly Character[]} members
 * @param {Character["kind"]} kind
 */
export function sideInCampaign(members, kind) {
  const sidesOf = (/** @type {string} */ wanted) => [...new Set(members.filter((it) => it.kind === wanted).map((it) => it.side))];
  return kind === "character" ? (sidesOf(kind)[0] ?? PARTY) : opposing(sidesOf(kind), [PARTY, ...sidesOf("character")]);
}
