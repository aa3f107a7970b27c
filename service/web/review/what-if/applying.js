// Applying a previewed what-if. Each way says beforehand what it will do, and a loss of play must be agreed to.

import { useDraft } from "../../../shared/model/draft.js";
import { ActionButton } from "../../../shared/ui/action.js";
import { TextField, Tick } from "../../../shared/ui/fields.js";
import { Form } from "../../../shared/ui/form.js";
import { html, useState } from "../../../shared/vendor/preact.js";
import { ExplainedChoice } from "../explained-choice.js";
import { rulingRoute } from "../ruling.js";
import { ReplayOutlook, Shifts, plainly } from "./outlook.js";

/** @import { Table } from "../../../shared/model/table.js" */
/** @import { Schemas } from "../../../shared/types.js" */
/** @import { Comparison } from "../types.js" */

/** @type {Record<string, string>} */
const OBSTACLES = {
  later_rounds: "The preview ends with this round, and later ones have been played. Preview it up to the present.",
  server_roll: "The server rolled those dice, so they cannot be given other faces.",
  phase_locked: "A phase is waiting for dice. Finish it first.",
};

/**
 * @param {object} props
 * @param {Table} props.table
 * @param {object} props.asked the request that was previewed
 * @param {Comparison} props.compared
 * @param {string} [props.dispute]
 * @param {() => Promise<void>} props.onRenew previews it again
 * @param {(answer: Schemas["Retaken"]) => void} props.onApplied
 */
export function ApplyForm({ table, asked, compared, dispute, onRenew, onApplied }) {
  const draft = useDraft(`${table.id}/what-if/applying`, { reason: "" });
  const [picked, pick] = useState("");
  const [agrees, agree] = useState(false);
  const [isSending, setSending] = useState(false);
  const { replay, difference, same, seq, throwaway } = compared;
  if (same) return null;
  if (!table.isOpen) return html`<p class="hint">The fight is closed, so this can no longer be applied.</p>`;

  /** @param {Schemas["Obstacle"]} obstacle */
  const why = ({ code, detail }) => html`<p>Not possible. ${OBSTACLES[code] ?? plainly(table, detail)}</p>`;
  const ways = [
    {
      value: "replay",
      label: "Play it again this way",
      disabled: Boolean(replay.refused),
      says: replay.refused ? why(replay.refused) : html`<${ReplayOutlook} table=${table} outlook=${replay} />`,
    },
    {
      value: "difference",
      label: "Only correct the fighters",
      disabled: Boolean(difference.refused),
      says: difference.refused
        ? why(difference.refused)
        : html`<p>All play stands, and the fighters change:</p>
            <${Shifts} table=${table} shifts=${difference.shifts ?? []} />
            ${throwaway.length > 0 && html`<p class="risk">The preview's made-up dice count in this.</p>`}`,
    },
  ];
  const apply = picked || ways.find(({ disabled }) => !disabled)?.value;
  const costsPlay = apply === "replay" && Boolean(replay.stopped || replay.at_risk);
  // Its own request moves the log on too, and the feed can say so before the answer comes.
  const isStale = table.state.seq > seq && !isSending;

  async function send() {
    const { reason } = draft.value;
    const what_if = { ...asked, apply, seq, reason };
    const ruling = { verdict: "corrected", note: reason, what_if };
    const [route, body] = dispute ? [rulingRoute(dispute), ruling] : ["what-if", what_if];
    setSending(true);
    try {
      onApplied(await table.combat.command(route, body));
      draft.clear();
    } finally {
      setSending(false);
    }
  }

  const agreement = `I accept that later play ${replay.stopped && replay.exact ? "is" : "may be"} lost`;
  return html`<${Form} onSend=${send} aria-label="Apply the what-if">
    <${ExplainedChoice} label="To make it so" name="apply" options=${ways} value=${apply} onValue=${pick} />
    ${isStale &&
    html`<div class="row" role="alert">
      <p class="problem">The fight has moved on since this preview.</p>
      <${ActionButton} onPress=${onRenew}>Preview again<//>
    </div>`}
    ${costsPlay && html`<${Tick} label=${agreement} value=${agrees} onValue=${agree} />`}
    ${apply &&
    html`<div class="row quick">
      <${TextField} label="Reason, which players see" maxlength="2000" ...${draft.field("reason")} />
      <button type="submit" class="primary" disabled=${isStale || (costsPlay && !agrees)}>
        ${dispute ? "Apply and rule" : "Apply"}
      </button>
    </div>`}
  <//>`;
}
