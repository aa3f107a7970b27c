// The dialogs that add or change one fighter, or the options, in a fight or a campaign that exists.

import { useDraft } from "../../shared/model/draft.js";
import { Dialog, FormDialog } from "../../shared/ui/dialog.js";
import { TextField } from "../../shared/ui/fields.js";
import { Loaded, useLoad } from "../../shared/ui/load.js";
import { html } from "../../shared/vendor/preact.js";
import { changesIn, draftOf } from "../sheet/draft.js";
import { SheetEditor } from "../sheet/editor.js";
import { EntrantFields } from "./entrant-fields.js";
import { combatantOf, entrantFrom, nameOf, particularsOf, refusalOf, sourceOf } from "./entrant.js";
import { OptionsEditor } from "./options.js";
import { SourcePicker, canFight, useMembers } from "./picker.js";
import { sideInCampaign, sideInFight } from "./sides.js";

/** @import { Draft } from "../../shared/model/draft.js" */
/** @import { CampaignTable } from "../../shared/model/campaign.js" */
/** @import { Table } from "../../shared/model/table.js" */
/** @import { Character, Fighter } from "../../shared/types.js" */
/** @import { FormDraft, Json } from "../sheet/draft.js" */
/** @import { Entrant, Source } from "./entrant.js" */

/** Our own checks name the fighter, which the browser's would not. */
const LARGE = { wide: true, noValidate: true };

/** @param {{ table: Table, onClose: () => void }} props */
export function AddFighter({ table, onClose }) {
  const { client, ruleset } = table;
  const draft = useEntrantDraft(`${table.id}/add-fighter`);
  const members = useMembers(table.within?.campaign);
  const { entrant } = draft.value;
  if (!entrant) {
    const isFree = (/** @type {Character} */ it) => canFight(it) || (it.fight === table.id && !table.fighter(it.id));
    const onPick = (/** @type {Source} */ source) => draft.set({ entrant: entrantFrom(ruleset, source, sideInFight(table, source)) });
    const picker = (/** @type {Character[]} */ all) =>
      html`<${SourcePicker} ruleset=${ruleset} members=${all.filter(isFree)} onPick=${onPick} />`;
    return html`<${Dialog} title="Add a fighter" wide onClose=${onClose}><${Loaded} from=${members}>${picker}<//><//>`;
  }
  const send = async () => {
    await table.combat.command("combatants", combatantOf(ruleset, entrant)).catch((error) => {
      throw refusalOf(error, ruleset, nameOf(entrant));
    });
    draft.clear();
  };
  const seat = table.within?.state.seats.find(({ characters }) => characters.includes(entrant.key))?.name;
  const done = `${nameOf(entrant)} has joined.`;
  return html`<${FormDialog} title="Add a fighter" verb="Add" onSend=${send} done=${done} onClose=${onClose} ...${LARGE}>
    <${StartedFrom} draft=${draft} />
    <${EntrantFields} ...${{ client, ruleset, entrant, seat }} sides=${table.sides} onChange=${draft.field("entrant").onValue} />
    ${table.state.status !== "setup" && html`<p class="hint">He acts from the next round.</p>`}
  <//>`;
}

/** @param {{ campaign: CampaignTable, character?: Character, kind?: Character["kind"], onClose: () => void }} props */
export function EditCharacter({ campaign, character, kind = character?.kind ?? "character", onClose }) {
  const { client, ruleset } = campaign;
  const draft = useEntrantDraft(`${campaign.id}/${character ? `edit/${character.id}` : `add-${kind}`}`);
  const members = useMembers(campaign.campaign);
  const before = character && entrantFrom(ruleset, sourceOf(character), character.side);
  const entrant = draft.value.entrant ?? (before && { ...before, sheet: draftOf(ruleset.forms.sheet, character.sheet) });
  const title = character ? `Edit ${character.name}` : `Add a ${kind}`;
  if (!entrant) {
    const picker = (/** @type {Character[]} */ all) => {
      const onPick = (/** @type {Source} */ source) => draft.set({ entrant: entrantFrom(ruleset, source, sideInCampaign(all, kind)) });
      return html`<${SourcePicker} ruleset=${ruleset} onPick=${onPick} />`;
    };
    return html`<${Dialog} title=${title} wide onClose=${onClose}><${Loaded} from=${members}>${picker}<//><//>`;
  }
  const path = `/v1/campaigns/${campaign.id}/characters`;
  const request = async () => {
    const given = particularsOf(ruleset, entrant);
    if (!character) return client.request("POST", path, { body: { ...given, kind, preset: entrant.source.id || undefined } });
    const begun = particularsOf(ruleset, entrantFrom(ruleset, entrant.source, entrant.source.member?.side ?? ""));
    const body = { ...differing(begun, given), ...countersDeletedBy(given.sheet, character) };
    if (Object.keys(body).length) await client.request("PATCH", `${path}/${encodeURIComponent(character.id)}`, { body });
  };
  const send = async () => {
    await request().catch((error) => Promise.reject(refusalOf(error, ruleset, nameOf(entrant))));
    draft.clear();
  };
  const sides = [...new Set((members.data ?? []).map(({ side }) => side))];
  const sheet = character?.fight ? html`<p class="hint">${character.name} is in a fight, so his sheet is changed there.</p>` : undefined;
  const fields = { client, ruleset, entrant, sides, sheet, isFiled: true, showsSheet: Boolean(character) };
  return html`<${FormDialog} title=${title} verb=${character ? "Save" : "Add"} onSend=${send} onClose=${onClose} ...${LARGE}>
    ${character ? html`<${Unsent} draft=${draft} />` : html`<${StartedFrom} draft=${draft} />`}
    <${EntrantFields} ...${fields} onChange=${draft.field("entrant").onValue} />
  <//>`;
}

/** @param {{ table: Table, fighter: Fighter, onClose: () => void }} props */
export function EditSheet({ table, fighter, onClose }) {
  const { client, ruleset } = table;
  const name = table.nameOf(fighter.id);
  const draft = useDraft(`${table.id}/sheet/${fighter.id}`, { sheet: /** @type {FormDraft | null} */ (null), reason: "" });
  const current = useLoad(async () => draftOf(ruleset.forms.sheet, await table.combat.currentSheet(fighter.id)), [fighter.id]);
  const sheet = draft.value.sheet ?? current.data;
  async function send() {
    const changes = sheet ? changesIn(ruleset.forms.sheet, sheet, { name: "sheet", owner: name }) : {};
    const reason = draft.value.reason.trim() || "The sheet was changed";
    const correction = { combatant: fighter.id, sheet: changes, ...countersDeletedBy(changes, fighter), reason };
    if (Object.keys(changes).length) {
      await table.combat.command("corrections", correction).catch((error) => Promise.reject(refusalOf(error, ruleset, name)));
    }
    draft.clear();
  }
  const editor = () => html`<${SheetEditor} client=${client} ruleset=${ruleset} draft=${sheet} onChange=${draft.field("sheet").onValue} />`;
  return html`<${FormDialog} title="${name}'s sheet" verb="Save" onSend=${send} done="Saved ${name}'s sheet." onClose=${onClose} ...${LARGE}>
    <${Unsent} draft=${draft} />
    <${Loaded} from=${current}>${editor}<//>
    <${Reason} draft=${draft} />
  <//>`;
}

/** @param {{ table: Table | CampaignTable, onClose: () => void }} props */
export function EditOptions({ table, onClose }) {
  const form = table.ruleset.forms.options;
  const draft = useDraft(`${table.id}/options`, { options: draftOf(form, table.state.options), reason: "" });
  async function send() {
    const options = changesIn(form, draft.value.options, { name: "options" });
    const reason = draft.value.reason.trim() || "The options were changed";
    if (Object.keys(options).length) {
      if ("combat" in table) await table.combat.command("corrections", { options, reason });
      else await table.client.request("PATCH", `/v1/campaigns/${table.id}`, { body: { options } });
    }
    draft.clear();
  }
  return html`<${FormDialog} title="Options and house rules" verb="Save" onSend=${send} done="Saved the options." onClose=${onClose} ...${LARGE}>
    <${Unsent} draft=${draft} />
    <${OptionsEditor} ruleset=${table.ruleset} draft=${draft.value.options} onChange=${draft.field("options").onValue} />
    ${"combat" in table ? html`<${Reason} draft=${draft} />` : html`<p class="hint">Fights that are open keep their own options.</p>`}
  <//>`;
}

const useEntrantDraft = (/** @type {string} */ name) => useDraft(name, { entrant: /** @type {Entrant | null} */ (null) });

/** @param {{ draft: Draft<{ entrant: Entrant | null }> }} props */
const StartedFrom = ({ draft }) =>
  html`<div class="spread">
    <p class="hint">${draft.value.entrant?.source.summary || "From a blank sheet."}</p>
    <button type="button" class="quiet" onClick=${() => draft.clear()}>Choose another</button>
  </div>`;

/**
 * Closing a dialog keeps what was entered, so this says that it is not saved, and offers to drop it.
 *
 * @param {{ draft: Draft<any> }} props
 */
const Unsent = ({ draft }) =>
  html`<div class="spread unsent ${Object.keys(draft.entered).length ? "" : "idle"}">
    <p class="hint">Your changes are not saved yet.</p>
    <button type="button" class="quiet" onClick=${() => draft.clear()}>Discard them</button>
  </div>`;

/** @param {{ draft: Draft<{ reason: string }> }} props */
const Reason = ({ draft }) => html`<${TextField} label="Reason" help="Optional. Players see it." ...${draft.field("reason")} />`;

/** @type {(before: Json, after: Json) => Json} */
const differing = (before, after) =>
  Object.fromEntries(Object.entries(after).filter(([name, it]) => JSON.stringify(it) !== JSON.stringify(before[name])));

/**
 * A fighter carries the counters that his sheet gave him, and would keep one that is deleted from it.
 *
 * @param {Json} changes to his sheet
 * @param {{ sheet: unknown }} fighter
 */
function countersDeletedBy(changes, { sheet }) {
  const given = Object.keys(Object(sheet).counters ?? {});
  const deleted = given.filter((name) => changes.counters === null || changes.counters?.[name] === null);
  return deleted.length ? { counters: Object.fromEntries(deleted.map((name) => [name, null])) } : {};
}
