/** Free rolls, in a fight or between fights: the form that makes one, and the news of each. */

/** @import { Campaign, Combat } from "../js/clashlog.js" */
/** @import { CombatEvent } from "../js/types.js" */

import { make, part, submitButton } from "./dom.js";
import OBR from "./vendor/sdk.js";

const ROLLS_SHOWN = 4;

/**
 * Shows the form. What is typed in it stays, and so does the roller for as long as the list is the same.
 *
 * @param {Combat | Campaign} log
 * @param {{ id: string, name: string }[]} rollers those whom the viewer may roll for
 */
export function offerRolls(log, rollers) {
  const form = /** @type {HTMLFormElement} */ (part("free-roll"));
  const key = JSON.stringify([log.id, rollers]);
  form.hidden = false;
  if (form.dataset.key === key) return;
  form.dataset.key = key;
  const options = [...rollers, { id: "", name: "Nobody" }].map(({ id, name }) => make("option", { value: id }, name));
  part("roller").replaceChildren(...options);
  const roll = () => {
    const given = new FormData(form);
    return log.freeRoll({
      expression: String(given.get("expression")),
      combatant: String(given.get("combatant")) || undefined,
      secret: given.has("secret") ? "own" : undefined,
    });
  };
  form.querySelector("button")?.remove();
  form.append(submitButton("Roll dice", roll));
}

export function withdrawRolls() {
  part("free-roll").hidden = true;
  delete part("free-roll").dataset.key;
}

/**
 * Lists and announces the free rolls among new events, in the service's own words.
 *
 * @param {Combat | Campaign} log
 * @param {CombatEvent[]} events
 */
export async function announceRolls(log, events) {
  const rolls = events.filter(({ type }) => type === "free_rolled" || type === "roll_revealed");
  for (const { seq = 1 } of rolls.slice(-ROLLS_SHOWN)) {
    const { items } = await log.request("GET", "events", { query: { told: true, after: seq - 1, limit: 1 } });
    part("rolls").prepend(make("li", {}, items[0].sentence));
    part("rolls").children[ROLLS_SHOWN]?.remove();
    await OBR.notification.show(items[0].sentence);
  }
}
