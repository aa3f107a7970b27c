// The Verify tab, of a fight or a campaign: is this the log that was played, and were its dice fair?

import { useDraft } from "../../shared/model/draft.js";
import { ActionButton } from "../../shared/ui/action.js";
import { DialogButton, FormDialog } from "../../shared/ui/dialog.js";
import { TextField } from "../../shared/ui/fields.js";
import { Form } from "../../shared/ui/form.js";
import { copy, download } from "../../shared/ui/hand-over.js";
import { Loaded, useLoad } from "../../shared/ui/load.js";
import { Fold, Panel } from "../../shared/ui/parts.js";
import { counted } from "../../shared/ui/words.js";
import { html, useState } from "../../shared/vendor/preact.js";
import { check, forChat } from "./check.js";

/** @import { CampaignTable } from "../../shared/model/campaign.js" */
/** @import { Table } from "../../shared/model/table.js" */
/** @import { Outcome } from "./check.js" */

/** @typedef {{ table: Table | CampaignTable }} Props */

const MARKS = { passed: ["✓", "good", "Holds"], partial: ["?", "warn", "Not proved"], failed: ["✗", "bad", "Fails"] };

const logOf = (/** @type {Props["table"]} */ table) => ("combat" in table ? table.combat : table.campaign);

/** @param {Props} props */
export function VerifyTab({ table }) {
  const [runs, setRuns] = useState(0);
  const again = () => setRuns(runs + 1);
  const outcome = useLoad(() => check(table.client, logOf(table)), [table, runs, table.isOpen]);
  return html`<div class="stack narrow verify">
    <${Panel} title="Verify" actions=${html`<button type="button" onClick=${again}>Check again</button>`}>
      <${Loaded} from=${outcome}>${(/** @type {Outcome} */ found) => html`<${Findings} table=${table} outcome=${found} />`}<//>
    <//>
    ${outcome.data && html`<${Sharing} table=${table} outcome=${outcome.data} />`}
    ${table.isOpen && table.canWrite && html`<${Seed} table=${table} onReveal=${again} />`}
    <${Limits} />
  </div>`;
}

/** @param {Props & { outcome: Outcome }} props */
function Findings({ table, outcome: { verdict, findings, events, withheld, byHand, byHandSeqs } }) {
  const [isListed, setListed] = useState(false);
  const kept = withheld ? ` ${withheld.toLocaleString("en")} of them are others' secrets, which you hold only in sealed form.` : "";
  const items = findings.map(({ status, claim, details }) => {
    const [mark, tone, meaning] = MARKS[status];
    return html`<li class=${tone}>
      <b role="img" aria-label=${meaning}>${mark}</b>
      <div><p>${claim}</p>${details.map((detail) => html`<p class="hint">${detail}</p>`)}</div>
    </li>`;
  });
  return html`<h3 class="verdict ${MARKS[verdict.status][1]}">${verdict.words}</h3>
    <p class="hint">This browser checked ${counted(events, "event")}.${kept} ${table.state.seq > events && "More has happened since."}</p>
    <ul class="findings">${items}</ul>
    ${byHandSeqs.size
      ? html`<${Fold} summary=${byHand} onToggle=${() => setListed(true)}>
          ${isListed && html`<${ByHand} table=${table} seqs=${byHandSeqs} />`}
        <//>`
      : html`<p class="hint">${byHand}</p>`}`;
}

/** @param {Props & { seqs: Set<number> }} props */
function ByHand({ table, seqs }) {
  async function sentences() {
    const told = [];
    for (let after = Math.min(...seqs) - 1; after != null; ) {
      const page = await logOf(table).request("GET", "events", { query: { told: true, limit: 1000, after } });
      for (const { seq, sentence } of page.items) if (sentence && seqs.has(seq)) told.push(html`<li>${sentence}</li>`);
      after = page.next;
    }
    return told;
  }
  return html`<${Loaded} from=${useLoad(sentences, [seqs])}>${(/** @type {unknown[]} */ told) => html`<ul class="by-hand">${told}</ul>`}<//>`;
}

/** @param {Props & { outcome: Outcome }} props */
function Sharing({ table, outcome }) {
  const text = forChat(table.state.name, outcome);
  const save = () => download(`${table.state.name}.jsonl`, new Blob([outcome.file]));
  return html`<${Panel} title="Tell the group">
    <p>Post this report in your group's chat. It ends with a checkpoint that the service has signed, so anyone can prove it if the log is later rewritten. It holds no secret.</p>
    <div class="actions">
      <${ActionButton} class="primary" onPress=${() => copy(text)} done="Copied. Paste it into your chat.">Copy the report<//>
      <button type="button" onClick=${save}>Save my log</button>
    </div>
    <${Fold} summary="Show the report"><pre role="group" aria-label="The report" tabindex="0">${text}</pre><//>
  <//>`;
}

/** @param {Props & { onReveal: () => void }} props */
function Seed({ table, onReveal }) {
  const draft = useDraft(`${table.id}/entropy`, { entropy: "" });
  async function mixIn() {
    await logOf(table).request("POST", "entropy", { body: draft.value });
    draft.clear();
  }
  const reveal = () => logOf(table).request("POST", "seed").then(onReveal);
  const asking = (/** @type {() => void} */ close) =>
    html`<${FormDialog} title="Reveal the seed" verb="Reveal" onClose=${close} onSend=${reveal} done="The seed is revealed.">
      <p>Everyone can then check every roll so far, and a new secret seed takes over. A keen player could work out the secret rolls, and an undo past this point rolls fresh dice.</p>
    <//>`;
  return html`<${Panel} title="The dice">
    <p>The server's dice come from a secret seed. They can be checked once it is revealed, which happens at the close. Mix in words of your own, and nobody can have picked the seed to suit them.</p>
    <${Form} onSend=${mixIn} done="Your words are mixed into the dice." sendsOnEnter>
      <${TextField} label="Any words" required ...${draft.field("entropy")} />
      <div class="actions">
        <button type="submit">Mix them in</button>
        ${table.rules && html`<${DialogButton} label="Reveal the seed now">${asking}<//>`}
      </div>
    <//>
  <//>`;
}

const Limits = () =>
  html`<${Panel} title="What this does not prove">
    <ul class="limits">
      <li>That nobody knew the dice. Whoever runs the service can read the seed.</li>
      <li>That hand-thrown dice, corrections and undos were fair. The log shows only who made them.</li>
      <li>That the game's rules were followed. The program <code>clashlog verify</code> checks that, in the game master's log.</li>
      <li>That this page is honest, since it comes from the same service. Keep <a href="verify.html" download>a verifier of your own</a> to check a saved log offline.</li>
    </ul>
  <//>`;
