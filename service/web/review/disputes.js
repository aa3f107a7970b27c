// The fight's disputes, and raising one.

import { useDraft } from "../../shared/model/draft.js";
import { FormDialog } from "../../shared/ui/dialog.js";
import { TextField } from "../../shared/ui/fields.js";
import { Loaded, useLoad } from "../../shared/ui/load.js";
import { Badge, Fold } from "../../shared/ui/parts.js";
import { html } from "../../shared/vendor/preact.js";
import { linkTo } from "../address.js";
import { RulingDialog } from "./ruling.js";
import { WhatIfDialog } from "./what-if/dialog.js";

/** @import { Table } from "../../shared/model/table.js" */
/** @import { Dispute } from "../../shared/types.js" */
/** @import { Review } from "./types.js" */

const VERDICTS = { stands: "It stands", upheld: "Upheld", corrected: "Corrected", undone: "Undone" };

/**
 * The open ones and the one that was last ruled on stand in plain sight. The others fold away.
 *
 * @param {{ review: Review }} props
 */
export function Disputes({ review }) {
  const { table, seat } = review;
  const disputes = useLoad(
    /** @returns {Promise<Dispute[]>} */
    async (signal) => (await table.combat.request("GET", "disputes", { query: { as: seat, told: true }, signal })).items,
    [review],
    table.state.seq,
  );
  const card = (/** @type {Dispute} */ dispute) => html`<${DisputeCard} key=${dispute.id} review=${review} dispute=${dispute} />`;

  /** @param {Dispute[]} all */
  function draw(all) {
    const [latest, ...settled] = all.filter(({ ruling }) => ruling).sort((a, b) => Number(b.ruling?.seq) - Number(a.ruling?.seq));
    const shown = all.filter((it) => !it.ruling || it === latest);
    const fold = settled.length > 0 && html`<${Fold} summary="Earlier rulings (${settled.length})">${settled.map(card)}<//>`;
    return all.length > 0 && html`<section class="stack" aria-label="Disputes">${shown.map(card)}${fold}</section>`;
  }
  return html`<${Loaded} from=${disputes}>${draw}<//>`;
}

/** @param {{ review: Review, dispute: Dispute }} props */
function DisputeCard({ review: { table, judges, open }, dispute }) {
  const { id, by_name, round, contest, roll, note, ruling } = dispute;
  const when = round ? `round ${round}` : "the set-up";
  const subject = contest ? `a contest in ${when}` : roll ? `a roll in ${when}` : when;
  const href = linkTo({ ...table.place, view: "review", round, contest: contest ?? undefined });
  const suppose = () => open(WhatIfDialog, { round, contest, dispute: id });
  const tone = ruling ? "good" : "warn";
  return html`<article class="dispute ${tone}" aria-label="Dispute by ${by_name}">
    <div class="spread">
      <p><strong>${by_name}</strong> disputes <a href=${href}>${subject}</a></p>
      <${Badge} tone=${tone}>${ruling ? VERDICTS[ruling.verdict] : "Open"}<//>
    </div>
    <q>${note}</q>
    ${ruling?.note && html`<p><small>Ruling:</small> ${ruling.note}</p>`}
    ${ruling?.followed.length ? html`<p class="hint">${ruling.followed.map(({ text }) => text).join(" ")}</p>` : null}
    ${!ruling && judges &&
    html`<div class="actions">
      <button type="button" class="primary" onClick=${() => open(RulingDialog, { dispute })}>Rule on it</button>
      ${round > 0 && html`<button type="button" onClick=${suppose}>Try a what-if</button>`}
    </div>`}
  </article>`;
}

/**
 * @param {{ table: Table, subject: { round: number } | { contest: string } | { roll: number }, name: string,
 *   onClose: () => void }} props
 */
export function DisputeDialog({ table, subject, name, onClose }) {
  const draft = useDraft(`${table.id}/${table.state.viewer}/dispute/${Object.entries(subject)}`, { note: "" });
  async function send() {
    await table.combat.command("disputes", { ...subject, ...draft.value });
    draft.clear();
  }
  const done = "The dispute is raised, and waits for the game master's ruling.";
  return html`<${FormDialog} title="Dispute ${name}" verb="Raise the dispute" onSend=${send} onClose=${onClose} done=${done}>
    <${TextField} label="What is wrong?" help="The whole table sees it. Play goes on meanwhile."
      rows=${3} required ...${draft.field("note")} />
  <//>`;
}
