// Putting a mistyped table roll right. The game master is told beforehand what that does to later play.

import { useDraft } from "../../shared/model/draft.js";
import { FormDialog } from "../../shared/ui/dialog.js";
import { SelectField, TextField } from "../../shared/ui/fields.js";
import { useLoad } from "../../shared/ui/load.js";
import { notify } from "../../shared/ui/notices.js";
import { html } from "../../shared/vendor/preact.js";
import { OtherFaces, differ, rollName } from "./faces.js";
import { ReplayOutlook, Shifts, lossAt } from "./what-if/outlook.js";

/** @import { Table } from "../../shared/model/table.js" */
/** @import { Typed } from "./faces.js" */
/** @import { Comparison, Roll } from "./types.js" */

const PAUSE_MS = 300;
const BLANK = { roll: "", faces: /** @type {Typed | null} */ (null), reason: "" };

/** @param {{ table: Table, round: number, rolls: Roll[], onClose: () => void }} props */
export function AmendDialog({ table, round, rolls, onClose }) {
  const draft = useDraft(`${table.id}/amend/${rolls[0].seq}`, BLANK);
  const roll = rolls.find(({ seq }) => String(seq) === draft.value.roll) ?? rolls[0];
  const faces = draft.value.faces ?? roll.faces;
  const isChanged = differ(roll, faces) && !faces.includes(null);

  /** @type {(signal: AbortSignal) => Promise<Comparison | null>} */
  async function preview(signal) {
    if (!(isChanged && table.isGm && round)) return null;
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    const body = { round, faces: [{ roll: roll.seq, faces }] };
    return table.combat.request("POST", "what-if", { body, query: { told: true }, signal });
  }
  const { data: compared, error } = useLoad(preview, [roll.seq, faces.join()], table.state.seq);

  async function send() {
    const { stopped } = await table.combat.command("amendments", { roll: roll.seq, faces, reason: draft.value.reason });
    draft.clear();
    if (stopped) notify(`The roll is amended. ${lossAt(table, stopped, "was")}`, "bad");
  }

  const choices = rolls.map((it) => [String(it.seq), rollName(table, it)]);
  const choose = (/** @type {string} */ roll) => draft.set({ roll, faces: null });
  const isReady = isChanged && (compared !== undefined || Boolean(error));
  return html`<${FormDialog} title="Amend a roll" verb="Amend" disabled=${!isReady} onSend=${send} onClose=${onClose}
    done="The roll is amended.">
    <p>Enter what the dice really showed. Play is gone through again, with all other dice as they were.</p>
    <${SelectField} label="Roll" name="roll" choices=${choices} value=${String(roll.seq)} onValue=${choose} />
    <${OtherFaces} key=${roll.seq} roll=${roll} ...${draft.field("faces")} value=${faces} />
    ${compared && !compared.replay.refused &&
    html`<div class="entry says" role="status">
      ${compared.replay.exact && html`<${Shifts} table=${table} shifts=${compared.shifts} />`}
      <${ReplayOutlook} table=${table} outlook=${compared.replay} />
    </div>`}
    <${TextField} label="Reason" help="Optional. Players see it." maxlength="2000" ...${draft.field("reason")} />
  <//>`;
}
