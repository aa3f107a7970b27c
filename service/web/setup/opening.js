// Opens the fight that a form describes, seats its players, and goes there.

import { ClashlogError } from "../../clashlog.js";
import { InputError } from "../../shared/ui/form.js";
import { warn } from "../../shared/ui/notices.js";
import { goTo } from "../address.js";
import { keepSeats } from "../keyring.js";
import { changesIn } from "../sheet/draft.js";
import { MAX_FIGHTERS, PLAYER, combatantOf, nameOf, refusalOf } from "./entrant.js";
import { headcount } from "./line-up.js";
import { isSameSide } from "./sides.js";

/** @import { Clashlog } from "../../clashlog.js" */
/** @import { Schemas } from "../../shared/types.js" */
/** @import { FormDraft } from "../sheet/draft.js" */
/** @import { Entrant } from "./entrant.js" */
/** @import { Setting, Side } from "./line-up.js" */

/** @typedef {{ name: string, dice: string, sides: Side[], options: FormDraft }} Plan */

/**
 * @param {Setting} setting
 * @param {Plan} plan
 * @param {() => void} onOpened called as soon as the fight exists
 */
export async function openFight(setting, { name, dice, sides, options }, onOpened) {
  const { client, ruleset, campaign } = setting;
  const entrants = entrantsOn(sides);
  const body = {
    ruleset: ruleset.name,
    name,
    dice,
    combatants: entrants.map((entrant, index) => combatantOf(ruleset, entrant, `combatants[${index}]`)),
    options: changesIn(ruleset.forms.options, options, { name: "options" }),
  };
  /** @type {Schemas["Created"]} */
  const opened = await client
    .request("POST", campaign ? `/v1/campaigns/${campaign.id}/combats` : "/v1/combats", { body })
    .catch((error) => Promise.reject(reworded(error, setting, entrants)));
  onOpened();
  const unseated = await seatPlayers(client, opened, entrants);
  goTo(campaign ? { campaign: campaign.id, combat: opened.id, view: "table" } : { token: opened.gm_token, view: "table" });
  warn([...(opened.warnings ?? []), ...unseated.map((player) => ({ detail: `No seat could be made for ${player}.` }))]);
}

/**
 * Everyone, in the order of the request. Throws an `InputError` unless the sides make a fight.
 *
 * @param {Side[]} sides
 */
function entrantsOn(sides) {
  for (const [index, { name, entrants }] of sides.entries()) {
    const hasNamesake = sides.slice(0, index).some((it) => it.entrants.length && isSameSide(it.name, name));
    if (entrants.length && (!name.trim() || hasNamesake)) {
      throw new InputError("Give this side a name of its own.", `sides[${index}]`);
    }
  }
  const entrants = sides.flatMap(({ name, entrants }) => entrants.map((entrant) => ({ ...entrant, side: name })));
  if (!entrants.length) throw new InputError("Add at least one fighter.");
  if (headcount(entrants) > MAX_FIGHTERS) {
    throw new InputError(`A fight holds at most ${MAX_FIGHTERS} fighters, and these are ${headcount(entrants)}.`);
  }
  return entrants;
}

/** @type {(error: unknown, setting: Setting, entrants: Entrant[]) => unknown} */
function reworded(error, { ruleset, members }, entrants) {
  if (!(error instanceof ClashlogError)) return error;
  const held = entrants.findIndex(({ key }) => members.some(({ id, fight }) => id === key && fight));
  if (error.code === "in_a_fight" && held >= 0) {
    const message = `${nameOf(entrants[held])} is in another fight. Close that first, or leave him out.`;
    return new InputError(message, `combatants[${held}]`);
  }
  const [path, index] = /^combatants\[(\d+)\]/.exec(error.field ?? "") ?? [];
  return path ? refusalOf(error, ruleset, nameOf(entrants[Number(index)]), path) : error;
}

/**
 * Gives each player who was named one seat, for all his fighters. The fight stands even if that fails.
 *
 * @param {Clashlog} client
 * @param {Schemas["Created"]} opened
 * @param {Entrant[]} entrants
 * @returns {Promise<string[]>} the players for whom it failed
 */
async function seatPlayers(client, { id, state }, entrants) {
  const joined = state.combatants.map((fighter) => fighter.id);
  /** @type {Map<string, { name: string, fighters: string[] }>} */
  const seats = new Map();
  for (const entrant of entrants) {
    const fighters = joined.splice(0, headcount([entrant]));
    if (entrant.playedBy !== PLAYER) continue;
    // Everyone sees a seat's name, so it must not give an alias away.
    const name = entrant.player.trim() || entrant.shown_as.trim() || nameOf(entrant);
    const key = entrant.player.trim().toLowerCase() || entrant.key;
    seats.set(key, { name, fighters: [...(seats.get(key)?.fighters ?? []), ...fighters] });
  }
  const unseated = [];
  for (const { name, fighters } of seats.values()) {
    try {
      keepSeats(id, [await client.combat(id).addSeat(name, fighters)]);
    } catch {
      unseated.push(name);
    }
  }
  return unseated;
}
