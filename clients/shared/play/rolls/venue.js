// Where free rolls are made and notes are written: a fight, or a campaign between its fights.

import { namesOf } from "../../model/table.js";

/** @import { Campaign, Combat } from "../../../clashlog.js" */
/** @import { CampaignTable } from "../../model/campaign.js" */
/** @import { Table } from "../../model/table.js" */
/** @import { Character, Fighter } from "../../types.js" */

/** @typedef {Pick<Fighter, "id" | "yours" | "sheet" | "dice">} Roller */

/**
 * @typedef {object} Venue
 * @property {Table | CampaignTable} table
 * @property {Combat | Campaign} log
 * @property {readonly Roller[]} fighters
 * @property {readonly Roller[]} patients those to whom a total can be applied now
 * @property {(id: string) => string} nameOf
 */

/**
 * @param {Table} table
 * @returns {Venue}
 */
export function venueOfFight(table) {
  const { combatants, locked } = table.state;
  return { table, log: table.combat, fighters: combatants, patients: locked ? [] : combatants, nameOf: table.nameOf };
}

/**
 * @param {CampaignTable} table
 * @param {readonly Character[]} characters
 * @returns {Venue}
 */
export function venueOfCampaign(table, characters) {
  const fighters = characters
    .filter(({ kind }) => kind === "character")
    .map((it) => ({ ...it, dice: table.state.dice }));
  const names = namesOf(fighters);
  const nameOf = (/** @type {string} */ id) => names.get(id) ?? "Someone";
  return { table, log: table.campaign, fighters, patients: fighters.filter(({ fight }) => !fight), nameOf };
}

/**
 * Whether the viewer may type in the faces of real dice for a fighter.
 *
 * @type {(venue: Venue, id: string) => boolean}
 */
export const throwsOwnDice = ({ table, fighters }, id) =>
  table.isGm || fighters.some((it) => it.id === id && it.dice === "table");
