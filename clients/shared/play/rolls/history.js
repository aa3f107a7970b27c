// The latest free rolls, newest first, each with its working and the odds that it had.

import { ActionButton } from "../../ui/action.js";
import { Loaded, useLoad } from "../../ui/load.js";
import { Badge } from "../../ui/parts.js";
import { percent, words } from "../../ui/words.js";
import { html, useState } from "../../vendor/preact.js";

/** @import { Schemas } from "../../types.js" */
/** @import { Story } from "../story/load.js" */
/** @import { Venue } from "./venue.js" */

const FIRST_SHOWN = 3;

/** @param {{ venue: Venue, story: Story }} props */
export function RollHistory({ venue, story }) {
  const [count, setCount] = useState(FIRST_SHOWN);
  const told = story.data?.events ?? [];
  const made = told.filter(({ type, purpose }) => (type === "free_rolled" && purpose !== "needs") || type === "roll_revealed");
  const shown = made.slice(-count);
  const rolls = useLoad(
    /** @returns {Promise<Schemas["FreeRoll"][]>} */
    async (signal) => (shown.length ? (await venue.log.request("GET", "free-rolls", { query: { after: shown[0].seq - 1, limit: 1000 }, signal })).items : []),
    [venue.log],
    shown.map(({ seq, voided }) => `${seq}${voided}`).join(),
  );
  if (!story.data) return null;
  const revealed = new Set(made.map(({ roll }) => roll));
  const marks = new Set(told.flatMap(({ seq, purpose }) => (purpose === "needs" ? [seq] : [])));
  const list = (/** @type {Schemas["FreeRoll"][]} */ items) =>
    items.length > 0 &&
    html`<ol class="rolls" aria-label="Latest rolls">
      ${items.toReversed().flatMap((it) => (marks.has(it.seq) ? [] : html`<${Roll} key=${it.seq} venue=${venue} roll=${it} isRevealed=${revealed.has(it.seq)} />`))}
    </ol>`;
  function showMore() {
    if (made.length <= count * 2) story.reachBack();
    setCount(count * 2);
  }
  const hasMore = made.length > count || !story.data.isWhole;
  return html`<${Loaded} from=${rolls}>${list}<//>
    ${hasMore && html`<button type="button" class="quiet link" onClick=${showMore}>Earlier rolls</button>`}`;
}

/** @param {{ venue: Venue, roll: Schemas["FreeRoll"], isRevealed: boolean }} props */
function Roll({ venue: { table, log, nameOf }, roll, isRevealed }) {
  const { seq, name, combatant, label, total, breakdown, needs, succeeds, success, against, applied, secret, voided } = roll;
  const isSecret = secret && !isRevealed;
  const reveal = () => log.request("POST", `free-rolls/${seq}/reveal`);
  const onWhom = against && ` ${applied ? { damage: "damage to", blow: "a blow to", heal: "healing for" }[applied] : "against"} ${nameOf(against)}`;
  const terms = [breakdown, needs !== null && `needing ${words(succeeds)} ${needs}`, onWhom, chanceOf(roll)];
  return html`<li class=${voided ? "voided" : ""}>
    <b>${total}</b>
    <div>
      <p>
        ${combatant ? nameOf(combatant) : name}${label && `: ${label}`}${" "}
        ${success !== null && html`<${Badge} tone=${success ? "good" : "bad"}>${success ? "Success" : "Failure"}<//>`}
        ${isSecret && html`<${Badge}>${secret === "gm" ? "Blind" : "Secret"}<//>`}
        ${voided && html`<${Badge}>Undone<//>`}
      </p>
      <small>${terms.filter(Boolean).join(" · ")}</small>
    </div>
    ${isSecret && !voided && table.canWrite && html`<${ActionButton} class="quiet link" onPress=${reveal} done="Everyone can see it now.">Reveal<//>`}
  </li>`;
}

/** @param {Schemas["FreeRoll"]} roll */
function chanceOf({ odds, success, total }) {
  const exact = success === null ? odds?.at_least : odds?.success;
  const [part, whole = 1] = (exact ?? "").split("/").map(Number);
  const share = part / whole;
  if (!exact || !Number.isFinite(share)) return null;
  return success === null ? `${percent(share)} for ${total} or more` : `${percent(share)} to succeed`;
}
