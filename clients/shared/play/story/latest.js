// What has just happened, in a few short lines: the game master's word first, then what touches the viewer's fighters.

import { Loaded } from "../../ui/load.js";
import { words } from "../../ui/words.js";
import { html } from "../../vendor/preact.js";

/** @import { Table } from "../../model/table.js" */
/** @import { Story, Stretch, Told } from "./load.js" */

const MAX_LINES = 8;
const RULINGS = new Set(["corrected", "noted", "undone", "redone", "ruled", "claim_ruled", "closed", "decided"]);
/** What only leads up to an outcome. It is shown when there is nothing else. */
const WORKINGS = new Set(["revealed", "rolled", "initiative_set", "initiative_changed", "roll_requested", "mark_compared"]);

/** @param {{ table: Table, story: Story }} props */
export function Latest({ table, story }) {
  function lines(/** @type {Stretch} */ { events }) {
    const all = digest(table, events);
    if (!all.length) return html`<p class="hint">Nothing yet.</p>`;
    return html`<ul class=${story.isBehind ? "behind" : ""} tabindex="0" aria-live="polite">
      ${all.slice(0, MAX_LINES).map(({ seq, text, rank }) => html`<li key=${seq} class=${["ruling", "own"][rank]}>${text}</li>`)}
      ${all.length > MAX_LINES && html`<li class="hint">And ${all.length - MAX_LINES} more in the story.</li>`}
    </ul>`;
  }
  return html`<section class="latest" aria-label="Just now">
    <h2 class="eyebrow">Just now</h2>
    <${Loaded} from=${story}>${lines}<//>
  </section>`;
}

/** @type {(table: Table, events: Told[]) => { seq: number, text: string, rank: number }[]} */
function digest(table, events) {
  const own = new Set(table.seat?.combatants);
  const recent = sinceLastMove(events.filter(({ voided, type }) => !voided && type !== "round_began"), own);
  const wounding = new Set(recent.flatMap(({ type, contest }) => (type === "hurt" ? [contest] : [])));
  const lines = recent.flatMap((event, index) => {
    const { seq, type, combatant, by, attacker, defender, against } = event;
    const isCorrection = recent[index - 1]?.type === "corrected";
    if (type === "contested" ? wounding.has(String(seq)) : type === "health_set" && !isCorrection) return [];
    const isOwn = [combatant, by, attacker, defender, against].some((id) => own.has(id));
    const rank = RULINGS.has(type) ? 0 : WORKINGS.has(type) ? 3 : isOwn ? 1 : 2;
    return [{ seq, rank, text: inBrief(table, event) }];
  });
  const outcomes = lines.filter(({ rank }) => rank < 3);
  return (outcomes.length ? outcomes : lines).sort((a, b) => a.rank - b.rank || (a.rank ? a.seq - b.seq : b.seq - a.seq));
}

/**
 * The events from the start of the last phase that one of his fighters played, or else that anyone did.
 *
 * @type {(events: Told[], own: Set<string>) => Told[]}
 */
function sinceLastMove(events, own) {
  const played = events.filter(({ type }) => type === "revealed");
  const last = played.at(-1);
  if (!last) return events;
  const { round, phase } = played.findLast((it) => own.has(it.combatant) && it.round >= last.round - 1) ?? last;
  return events.slice(events.findIndex((it) => it.round === round && it.phase === phase));
}

/**
 * A blow or an attempt without its working. Anything else is short already.
 *
 * @type {(table: Table, event: Told) => string}
 */
function inBrief(table, event) {
  const { type, combatant, by, amount, part, attacker, defender, winner, kind, marks, sentence } = event;
  const { nameOf } = table;
  if (type === "hurt" && table.fighter(by) && table.fighter(combatant) && by !== combatant) {
    const blow = `${nameOf(by)} hits ${nameOf(combatant)}${part ? ` in the ${words(part)}` : ""}`;
    return amount ? `${blow} for ${amount}.` : `${blow}, but does no damage.`;
  }
  if (type !== "contested" || kind === "opposed" || !table.fighter(attacker) || !table.fighter(defender)) return sentence;
  if (!winner && marks[0].purpose === marks[1]?.purpose) return `Neither ${nameOf(attacker)} nor ${nameOf(defender)} gets through.`;
  return `${nameOf(attacker)} ${winner === attacker ? "succeeds" : "fails"} against ${nameOf(defender)}${kind === "attack" ? "" : ` (${words(kind)})`}.`;
}
