// The game master's ruling on a dispute.

import { useDraft } from "../../shared/model/draft.js";
import { UNDO_DICE } from "../../shared/play/undo.js";
import { FormDialog } from "../../shared/ui/dialog.js";
import { SelectField, TextField } from "../../shared/ui/fields.js";
import { Loaded, useLoad } from "../../shared/ui/load.js";
import { html } from "../../shared/vendor/preact.js";
import { CorrectionFields, changeOf } from "../play/correction.js";
import { ContestCard } from "./contest.js";
import { ExplainedChoice } from "./explained-choice.js";
import { undoCost } from "./undo-to.js";

/** @import { Table } from "../../shared/model/table.js" */
/** @import { Contest, Dispute } from "../../shared/types.js" */

/** @param {string} dispute */
export const rulingRoute = (dispute) => `disputes/${encodeURIComponent(dispute)}/ruling`;

/** @param {{ table: Table, dispute: Dispute, onClose: () => void }} props */
export function RulingDialog({ table, dispute, onClose }) {
  const disputed = useLoad(
    /** @returns {Promise<Contest | null>} */
    async (signal) =>
      dispute.contest && table.combat.request("GET", `contests/${dispute.contest}`, { query: { told: true }, signal }),
    [dispute.id],
  );
  const contest = disputed.data;
  const likely = contest?.damage[0]?.combatant ?? contest?.defender ?? "";
  const blank = { verdict: "stands", note: "", dice: "keep", who: likely, entered: {} };
  const draft = useDraft(`${table.id}/ruling/${dispute.id}`, blank);
  const { note, dice, who, entered } = draft.value;
  const verdicts = verdictsOn(table, dispute, contest);
  const verdict = verdicts.find(({ value }) => value === draft.value.verdict)?.value ?? "stands";
  const fighter = table.fighter(who) ?? table.state.combatants[0];

  async function send() {
    const changes = verdict === "corrected" ? [changeOf(fighter, entered)] : undefined;
    const undo = verdict === "undone" ? { dice } : undefined;
    await table.combat.command(rulingRoute(dispute.id), { verdict, note, changes, undo });
    draft.clear();
  }

  const turnTo = (/** @type {string} */ who) => draft.set({ who, entered: {} });
  const card = () => contest && html`<${ContestCard} table=${table} contest=${contest} brief />`;
  return html`<${FormDialog} title="Rule on the dispute" verb="Rule" onSend=${send} onClose=${onClose}
    done="The dispute is settled.">
    <p><strong>${dispute.by_name}:</strong> <q>${dispute.note}</q></p>
    <${Loaded} from=${disputed}>${card}<//>
    <${ExplainedChoice} label="Verdict" options=${verdicts} ...${draft.field("verdict")} value=${verdict} />
    ${!table.isOpen && html`<p class="hint">The fight is closed, so its play can no longer be corrected or undone.</p>`}
    ${verdict === "corrected" &&
    html`<${SelectField} label="Fighter" choices=${table.cast} value=${fighter.id} onValue=${turnTo} />
      <${CorrectionFields} key=${fighter.id} ...${{ table, fighter, entered }} onChange=${draft.field("entered").onValue} />`}
    ${verdict === "undone" && html`<${SelectField} label="Dice" choices=${UNDO_DICE} ...${draft.field("dice")} />`}
    <${TextField} label="Note" help="Optional. Players see it." maxlength="2000" ...${draft.field("note")} />
  <//>`;
}

/** @type {(table: Table, dispute: Dispute, contest: Contest | null | undefined) => import("./explained-choice.js").Option[]} */
function verdictsOn(table, { round, roll }, contest) {
  const harmless = [
    { value: "stands", label: "It stands", says: "It was played rightly." },
    { value: "upheld", label: "Upheld", says: "The objection is right, but play is left as it is." },
  ];
  if (!table.isOpen) return harmless;
  const back = roll ? "just before that roll" : `the start of round ${round}, phase ${contest?.phase ?? 1}`;
  return [
    ...harmless,
    { value: "corrected", label: "Correct a fighter", says: "All play stands. You change one fighter as he is now." },
    { value: "undone", label: "Undo it", says: undoCost(table, back), disabled: contest?.voided },
  ];
}
