/** One who is seated in a campaign: led into each fight as it starts, and rolling in between. */

/** @import { Campaign } from "../js/clashlog.js" */
/** @import { CampaignState } from "../js/types.js" */

import { button, complain, part } from "./dom.js";
import { announceRolls, offerRolls, withdrawRolls } from "./rolls.js";
import { sitAt } from "./table.js";

/**
 * @param {Campaign} campaign
 * @param {string | null} linked the fight that the link names, which goes first until it is closed
 * @returns {() => Promise<void>} leaves the campaign
 */
export function sitIn(campaign, linked) {
  /** @type {{ id: string, standUp: () => Promise<void> } | null} */
  let fight = null;
  let turn = Promise.resolve();
  const inTurn = (/** @type {() => Promise<void>} */ work) => (turn = turn.then(work).catch(complain));

  /** @param {CampaignState} state */
  async function leadOn(state) {
    const open = await firstOpen(campaign, [linked, state.fight]);
    if (fight?.id !== open?.id) {
      await fight?.standUp();
      fight = open && { id: open.id, standUp: sitAt(campaign.combat(open.id), open) };
    }
    if (!fight) await drawBetweenFights(campaign, state);
  }

  const stops = [
    campaign.on("state", (state) => inTurn(() => leadOn(state))),
    campaign.on("events", (events) => inTurn(() => announceRolls(campaign, events))),
    campaign.follow({ history: false }),
  ];
  return async () => {
    for (const stop of stops) stop();
    await turn;
    await fight?.standUp();
    part("tools").replaceChildren();
    withdrawRolls();
  };
}

/**
 * The state of the first of these fights that is there and not closed.
 *
 * @param {Campaign} campaign
 * @param {(string | null)[]} ids
 */
async function firstOpen(campaign, ids) {
  for (const id of ids) {
    const state = id && (await campaign.combat(id).refresh().catch(unlessMissing));
    if (state && state.status !== "closed") return state;
  }
  return null;
}

/** @param {{ status?: number }} error */
function unlessMissing(error) {
  if (error.status !== 404) throw error;
}

/** @type {(campaign: Campaign, state: CampaignState) => Promise<void>} */
async function drawBetweenFights(campaign, state) {
  const rollers = [];
  for await (const { id, name, yours } of campaign.characters()) if (yours) rollers.push({ id, name });
  const names = new Map(rollers.map(({ id, name }) => [id, name]));
  const requests = state.prompts.map(({ id, combatant, expression, label }) => {
    const asked = [expression ?? "blind", label].filter(Boolean).join(" for ");
    return button(`${names.get(combatant)}: roll ${asked}`, () => campaign.freeRoll({ prompt: id }));
  });
  part("name").textContent = state.name;
  part("moment").textContent = "No fight is on. The next one opens here.";
  part("tools").replaceChildren(...requests);
  offerRolls(campaign, rollers);
}
