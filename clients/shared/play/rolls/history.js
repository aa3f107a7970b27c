// The latest free rolls, newest first, each with its working and the odds that it had.

import { ActionButton } from "../../ui/action.js";
import { Loaded, useLoad } from "../../ui/load.js";
import { Badge } from "../../ui/parts.js";
import { percent, words } from "../../ui/words.js";
import { html, useState } from "../../vendor/preact.js";
import { AmendButton } from "../amend.js";

/** @import { Schemas } from "../../types.js" */
/** @import { Story } from "../story/load.js" */
/** @import { Venue } from "./venue.js" */

const FIRST_SHOWN = 3;
const APPLIED = { damage: "damage to", blow: "a blow to", heal: "healing for" };

/** @param {{ venue: Venue, story: Story }} props */
export function RollHistory({ venue, story }) {
  const [count, setCount] = useState(FIRST_SHOWN);
  const told = story.data?.events ?? [];
  const made = told.filter(
    ({ type, purpose }) => (type === "free_rolled" && purpose !== "needs") || type === "roll_revealed",
  );
  const shown = made.slice(-count);
  /** @type {(signal: AbortSignal) => Promise<Schemas["FreeRoll"][]>} */
  async function fetchShown(signal) {
    if (!shown.length) return [];
    const query = { after: shown[0].seq - 1, limit: 1000 };
    return (await venue.log.request("GET", "free-rolls", { query, signal })).items;
  }
  // Any move can end the time in which typed faces may be amended.
  const moves = shown.some(({ source }) => source === "table") && venue.table.state.seq;
  const rolls = useLoad(fetchShown, [venue.log], JSON.stringify([moves, shown.map((it) => [it.seq, it.voided])]));
  if (!story.data) return null;
  const mayRoll = venue.table.isOpen && venue.table.canWrite;
  if (!made.length && story.data.isWhole && !mayRoll) return html`<p class="hint">No free rolls.</p>`;
  const revealed = new Set(made.map(({ roll }) => roll));
  const marks = new Set(told.flatMap(({ seq, purpose }) => (purpose === "needs" ? [seq] : [])));
  /** @param {Schemas["FreeRoll"][]} items */
  function list(items) {
    const rows = items
      .filter(({ seq }) => !marks.has(seq))
      .map((it) => html`<${Roll} key=${it.seq} venue=${venue} roll=${it} isRevealed=${revealed.has(it.seq)} />`);
    return rows.length > 0 && html`<ol class="rolls" aria-label="Latest rolls">${rows.reverse()}</ol>`;
  }
  function showMore() {
    if (made.length <= count * 2) story.reachBack();
    setCount(count * 2);
  }
  const hasMore = made.length > count || !story.data.isWhole;
  return html`<${Loaded} from=${rolls}>${list}<//>
    ${hasMore && html`<button type="button" class="quiet link" onClick=${showMore}>Earlier rolls</button>`}`;
}

/** @param {{ venue: Venue, roll: Schemas["FreeRoll"], isRevealed: boolean }} props */
function Roll({ venue: { table, log, fighters, nameOf }, roll, isRevealed }) {
  const { seq, combatant, label, total, breakdown, needs, succeeds, success, against, applied, secret, voided } = roll;
  const name = combatant ? nameOf(combatant) : roll.by === "gm" ? "The game master" : roll.name;
  const isFresh = "phase" in table.state && table.state.round === roll.round && table.state.phase === roll.phase;
  const isSecret = secret && !isRevealed;
  const isHis = combatant ? fighters.some((it) => it.id === combatant && it.yours) : roll.by === table.state.viewer;
  const canReveal = isSecret && !voided && table.canWrite && (table.isGm || (isHis && secret === "own"));
  const reveal = () => log.request("POST", `free-rolls/${seq}/reveal`);
  const onWhom = against && `${applied ? APPLIED[applied] : "against"} ${nameOf(against)}`;
  const terms = [breakdown, needs !== null && `needing ${words(succeeds)} ${needs}`, onWhom, chanceOf(roll)];
  return html`<li class=${voided ? "voided" : ""}>
    <b>${total}</b>
    <div>
      <p>
        ${name}${label && `: ${label}`}${" "}
        ${success !== null && html`<${Badge} tone=${success ? "good" : "bad"}>${success ? "Success" : "Failure"}<//>`}
        ${isSecret && html`<${Badge}>${secret === "gm" ? "Blind" : "Secret"}<//>`}
        ${voided && html`<${Badge}>Undone<//>`}
      </p>
      <small>${terms.filter(Boolean).join(" · ")}</small>
    </div>
    ${roll.amendable && isFresh && html`<${AmendButton} log=${log} roll=${roll} name="${name}’s roll of ${total}" />`}
    ${
      canReveal &&
      html`<${ActionButton} class="quiet link" onPress=${reveal} done="Everyone can see it now.">Reveal<//>`
    }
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
