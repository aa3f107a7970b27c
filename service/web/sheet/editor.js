// The editor of a sheet, in any game. The service checks the sheet while it is typed.

import { FieldProblem } from "../../shared/ui/form.js";
import { useLoad } from "../../shared/ui/load.js";
import { listed, words } from "../../shared/ui/words.js";
import { html } from "../../shared/vendor/preact.js";
import { EditingContext, useRemarks } from "./editing.js";
import { styleOf } from "./fields.js";
import { Fields } from "./layout.js";
import { read } from "./reading.js";
import { placed } from "./refusals.js";

/** @import { Clashlog } from "../../clashlog.js" */
/** @import { Ruleset, Schemas } from "../../shared/types.js" */
/** @import { FormDraft, Json } from "./draft.js" */
/** @import { FormField } from "./fields.js" */
/** @import { Fault } from "./reading.js" */

const PAUSE_MS = 350;

/**
 * @param {object} props
 * @param {Clashlog} props.client
 * @param {Ruleset} props.ruleset
 * @param {FormDraft} props.draft from `draftOf(ruleset.forms.sheet, sheet)`
 * @param {(draft: FormDraft) => void} props.onChange
 * @param {string} [props.name] the request's path to the sheet
 */
export function SheetEditor({ client, ruleset, draft, onChange, name = "sheet" }) {
  const form = ruleset.forms.sheet;
  const { value, faults: typed } = read(form, draft.now);
  const check = useCheck(client, ruleset, value, !typed.length);
  // A sheet that is wrong as typed is sent with gaps, so only what the service says of its dice holds.
  const found = (check?.faults ?? []).map(({ field, detail }) => placed(form, field, detail));
  const sound = found.filter(({ field }) => field?.kind === "dice" || (check?.isWhole && !typed.length));
  const editing = { form, inputs: draft.now, name, faults: faultsToShow([...sound, ...typed]), notes: notesOn(check) };
  const onInputs = (/** @type {Json} */ inputs) => onChange({ ...draft, now: withFirstInHand(form, draft.now, inputs) });
  return html`<${EditingContext.Provider} value=${editing}>
    <div class="stack sheet-editor" data-field=${name}>
      <${Fields} fields=${form} path="" inputs=${draft.now} onInputs=${onInputs} />
      <${WholeRemarks} missing=${check?.missing_skills ?? []} />
    </div>
  <//>`;
}

/**
 * A blank is no mistake until the form is sent.
 *
 * @param {Fault[]} faults
 */
export const faultsToShow = (faults) => new Map(faults.filter((it) => !it.isBlank).map((it) => [it.path, it.message]));

/**
 * What the service last said of the sheet. It is asked once the typing pauses.
 *
 * @param {Clashlog} client
 * @param {Ruleset} ruleset
 * @param {Json} sheet
 * @param {boolean} isWhole whether nothing had to be left out of it
 */
function useCheck(client, ruleset, sheet, isWhole) {
  /** @param {AbortSignal} signal */
  async function check(signal) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    signal.throwIfAborted();
    return { ...(await client.checkSheet(ruleset.name, sheet)), isWhole };
  }
  return useLoad(check, [ruleset], JSON.stringify([sheet, isWhole])).data;
}

/** @param {Schemas["SheetCheck"]} [check] */
function notesOn(check) {
  const ranges = (check?.dice ?? []).filter(({ min, max }) => min !== null && min !== max);
  return new Map(
    ranges.map(({ field, min, max }) => [field, max === null ? `Gives ${min} or more.` : `Gives ${min} to ${max}.`]),
  );
}

/** @param {{ missing: readonly string[] }} props */
function WholeRemarks({ missing }) {
  const { name, help } = useRemarks("");
  const lacking = `The sheet has no skill in ${listed(missing.map(words))}, which then counts as 0.`;
  return html`${help && html`<small>${help}</small>`}
    ${missing.length > 0 && html`<p class="caution" role="status">${lacking}</p>`}
    <${FieldProblem} name=${name} />`;
}

/**
 * The first item of a list goes into the first field that points at that list: a first weapon into the main hand.
 *
 * @type {(form: readonly FormField[], before: Json, inputs: Json) => Json}
 */
function withFirstInHand(form, before, inputs) {
  const pointers = form.filter((field) => styleOf(field, form) === "pointer");
  const hand = pointers.find(({ among }) => among && !before[among].length && inputs[among].length);
  return hand?.among ? { ...inputs, [hand.name]: inputs[hand.among][0].key } : inputs;
}
