// The dialogs that add or change one fighter, or the options, in a fight or a campaign that exists.

import { useDraft } from "../../shared/model/draft.js";
import { useMembers } from "../../shared/model/members.js";
import { Dialog, FormDialog } from "../../shared/ui/dialog.js";
import { TextField } from "../../shared/ui/fields.js";
import { Form } from "../../shared/ui/form.js";
import { Loaded, useLoad } from "../../shared/ui/load.js";
import { html, useMemo } from "../../shared/vendor/preact.js";
import { changesIn, draftOf } from "../sheet/draft.js";
import { SheetEditor } from "../sheet/editor.js";
import { useFocus } from "../sheet/items.js";
import { EntrantFields } from "./entrant-fields.js";
import { combatantOf, entrantFrom, nameOf, particularsOf, refusalOf, sourceOf } from "./entrant.js";
import { OptionsEditor } from "./options.js";
import { SourcePicker, canFight } from "./picker.js";
import { sideInCampaign, sideInFight } from "./sides.js";

/** @import { Draft } from "../../shared/model/draft.js" */
/** @import { CampaignTable } from "../../shared/model/campaign.js" */
/** @import { Table } from "../../shared/model/table.js" */
/** @import { Character, Fighter, Ruleset } from "../../shared/types.js" */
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
  const isFree = (/** @type {Character} */ it) => canFight(it) || (it.fight === table.id && !table.fighter(it.id));
  const onPick = (/** @type {Source} */ source) =>
    draft.set({ entrant: entrantFrom(ruleset, source, sideInFight(table, source)) });
  const picker = (/** @type {Character[]} */ all) =>
    html`<${SourcePicker} ruleset=${ruleset} members=${all.filter(isFree)} onPick=${onPick} />`;
  const send = async (/** @type {Entrant} */ it) => table.combat.command("combatants", combatantOf(ruleset, it));
  const seat = table.within?.state.seats.find(({ characters }) => characters.includes(entrant?.key ?? ""))?.name;
  return html`<${Dialog} title="Add a fighter" wide onClose=${onClose}>
    ${!entrant && html`<${Loaded} from=${members}>${picker}<//>`}
    ${entrant && html`<${EntrantForm} ...${{ client, ruleset, draft, entrant, send, seat, onClose }} sides=${table.sides} />`}
  <//>`;
}

/** @param {{ campaign: CampaignTable, character?: Character, kind?: Character["kind"], onClose: () => void }} props */
export function EditCharacter({ campaign, character, kind = character?.kind ?? "character", onClose }) {
  const { client, ruleset } = campaign;
  const draft = useEntrantDraft(`${campaign.id}/${character ? `edit/${character.id}` : `add-${kind}`}`);
  const members = useMembers(campaign.campaign);
  const asFiled = (/** @type {Character} */ it) => entrantFrom(ruleset, sourceOf(it), it.side);
  const filed = useMemo(
    () => character && { ...asFiled(character), sheet: draftOf(ruleset.forms.sheet, character.sheet) },
    [JSON.stringify(character)],
  );
  const edited = draft.value.entrant;
  const begunFrom = edited?.source.member;
  // What has not been touched here follows others' changes.
  const entrant = filed && begunFrom ? { ...filed, ...differing(asFiled(begunFrom), edited) } : (edited ?? filed);

  /** @param {Character[]} all */
  function picker(all) {
    const onPick = (/** @type {Source} */ source) =>
      draft.set({ entrant: entrantFrom(ruleset, source, sideInCampaign(all, kind)) });
    return html`<${SourcePicker} ruleset=${ruleset} onPick=${onPick} />`;
  }

  /** @param {Entrant} it */
  async function send(it) {
    const given = particularsOf(ruleset, it);
    const { member, id } = it.source;
    if (!member) return campaign.campaign.request("POST", "characters", { body: { ...given, kind, preset: id || undefined } });
    const body = { ...differing(particularsOf(ruleset, asFiled(member)), given), ...countersDeletedBy(given.sheet, member) };
    if (Object.keys(body).length) await campaign.campaign.request("PATCH", `characters/${encodeURIComponent(id)}`, { body });
  }

  const sides = [...new Set((members.data ?? []).map(({ side }) => side))];
  const filing = { sides, filedAs: kind, isHeld: Boolean(character?.fight), isEdit: Boolean(character) };
  return html`<${Dialog} title=${character ? `Edit ${character.name}` : `Add a ${kind}`} wide onClose=${onClose}>
    ${!entrant && html`<${Loaded} from=${members}>${picker}<//>`}
    ${entrant && html`<${EntrantForm} ...${{ client, ruleset, draft, entrant, send, onClose }} ...${filing} />`}
  <//>`;
}

/**
 * Other props go to the fields.
 *
 * @param {{ ruleset: Ruleset, draft: Draft<{ entrant: Entrant | null }>, entrant: Entrant, isEdit?: boolean,
 *   send: (entrant: Entrant) => Promise<unknown>, onClose: () => void }} props
 */
function EntrantForm({ ruleset, draft, entrant, isEdit, send, onClose, ...more }) {
  const element = useFocus(true);
  const name = nameOf(entrant);
  async function onSend() {
    await send(entrant).catch((error) => Promise.reject(refusalOf(error, ruleset, name)));
    onClose();
    draft.clear();
  }
  const start = html`<div class="spread lead-in">
    <p class="hint">${entrant.source.summary || "From a blank sheet."}</p>
    <button type="button" class="quiet link" onClick=${() => draft.clear()}>Choose another</button>
  </div>`;
  return html`<${Form} onSend=${onSend} done="${isEdit ? "Saved" : "Added"} ${name}." noValidate>
    <div class="stack" ref=${element}>
      ${isEdit ? html`<${Unsent} draft=${draft} />` : start}
      <${EntrantFields} ...${{ ruleset, entrant }} showsSheet=${isEdit} onChange=${draft.field("entrant").onValue} ...${more} />
    </div>
    <div class="actions">
      <button type="submit" class="primary">${isEdit ? "Save" : "Add"}</button>
      <button type="button" onClick=${onClose}>Cancel</button>
    </div>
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
  const editor = () => html`<${SheetEditor} ...${{ client, ruleset }} draft=${sheet} onChange=${draft.field("sheet").onValue} />`;
  return html`<${FormDialog} title="${name}'s sheet" verb="Save" onSend=${send} done="Saved ${name}'s sheet."
    onClose=${onClose} ...${LARGE}>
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
  return html`<${FormDialog} title="Options and house rules" verb="Save" onSend=${send} done="Saved the options."
    onClose=${onClose} ...${LARGE}>
    <${Unsent} draft=${draft} />
    <${OptionsEditor} ruleset=${table.ruleset} draft=${draft.value.options} onChange=${draft.field("options").onValue} />
    ${"combat" in table
      ? html`<${Reason} draft=${draft} />`
      : html`<p class="hint">Fights that are open keep their own options.</p>`}
  <//>`;
}

const useEntrantDraft = (/** @type {string} */ name) => useDraft(name, { entrant: /** @type {Entrant | null} */ (null) });

/**
 * Closing a dialog keeps what was entered, so this says that it is not saved, and offers to drop it.
 *
 * @param {{ draft: Draft<any> }} props
 */
function Unsent({ draft }) {
  const isChanged = Object.keys(draft.entered).length > 0;
  return html`<div class="spread lead-in">
    <p class="hint">${isChanged ? "Not saved yet." : "No changes yet."}</p>
    <button type="button" class="quiet link" disabled=${!isChanged} onClick=${() => draft.clear()}>Discard changes</button>
  </div>`;
}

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
