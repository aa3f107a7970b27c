// The dialogs that change how characters stand between fights: a rest for many, or one's health by hand.

import { useDraft } from "../../shared/model/draft.js";
import { namesOf } from "../../shared/model/table.js";
import { worded } from "../../shared/play/describe.js";
import { FormDialog } from "../../shared/ui/dialog.js";
import { Chips, NumberField, Ticks } from "../../shared/ui/fields.js";
import { InputError } from "../../shared/ui/form.js";
import { counted, listed, title } from "../../shared/ui/words.js";
import { html } from "../../shared/vendor/preact.js";

/** @import { CampaignTable } from "../../shared/model/campaign.js" */
/** @import { Character, Schemas } from "../../shared/types.js" */

const HEALING = [
  ["all", "All wounds"],
  ["some", "Some HP"],
  ["none", "Only bruises"],
];
const MAX_NAMED = 6;

/** @param {Character} character */
export const canRest = ({ fight, conditions }) => !fight && !conditions.includes("dead");

/** @param {{ campaign: CampaignTable, party: Character[], onClose: () => void }} props */
export function Rest({ campaign, party, onClose }) {
  const [able, names] = [party.filter(canRest), namesOf(party)];
  const draft = useDraft(`${campaign.id}/rest`, {
    characters: able.map(({ id }) => id),
    healing: "all",
    heal: /** @type {number | null} */ (null),
  });
  const { healing, heal } = draft.value;
  async function rest() {
    const characters = draft.value.characters.filter((id) => names.has(id));
    if (!characters.length) throw new InputError("Choose who rests.", "characters");
    const answer = await campaign.campaign.rest({
      characters,
      heal: healing === "all" ? "all" : healing === "some" ? (heal ?? 0) : 0,
    });
    draft.clear();
    return answer;
  }
  /** @param {Schemas["RestAnswer"]} answer */
  function done({ rested }) {
    const who =
      rested.length > MAX_NAMED ? counted(rested.length, "character") : listed(rested.map((id) => names.get(id) ?? ""));
    return `${who || "Nobody"} rested.`;
  }
  const choices = able.map(({ id, hp, max_hp }) => [id, `${names.get(id)} (${hp} / ${max_hp} HP)`]);
  return html`<${FormDialog} title="Rest" verb="Rest" onSend=${rest} done=${done} onClose=${onClose}>
    <${Ticks} label="Who rests" choices=${choices} ...${draft.field("characters")} />
    <${Chips} label="It heals" choices=${HEALING} ...${draft.field("healing")} />
    ${healing === "some" && html`<${NumberField} label="HP for each" min="1" required ...${draft.field("heal")} />`}
    <p class="hint">Any rest takes bruises away, and wakes whoever can be woken.</p>
    ${able.length < party.length && html`<p class="hint">The dead, and those in a fight, cannot rest.</p>`}
  <//>`;
}

/** @param {{ campaign: CampaignTable, character: Character, onClose: () => void }} props */
export function EditHealth({ campaign, character, onClose }) {
  const { id, name, hp, max_hp, conditions, counters } = character;
  const draft = useDraft(`${campaign.id}/health/${id}`, {
    hp: /** @type {number | null} */ (hp),
    conditions: [...conditions],
    counters,
  });
  const settable = campaign.ruleset.conditions;
  async function save() {
    const { hp: left, conditions: ticked = conditions, counters: counts } = draft.entered;
    const change = {
      wounds: left == null || left === hp ? undefined : max_hp - left,
      add_conditions: ticked.filter((it) => settable.includes(it) && !conditions.includes(it)),
      remove_conditions: conditions.filter((it) => settable.includes(it) && !ticked.includes(it)),
      counters: counts,
    };
    if (change.wounds !== undefined || change.add_conditions.length || change.remove_conditions.length || counts) {
      await campaign.campaign.changeCharacter(id, change);
    }
    draft.clear();
  }
  const counts = Object.entries(draft.value.counters).map(([counter, count]) => {
    const enter = (/** @type {number} */ value) =>
      draft.set({ counters: { ...draft.value.counters, [counter]: value } });
    return html`<${NumberField} key=${counter} label=${title(counter)} name="counters.${counter}" required
      value=${count} onValue=${enter} />`;
  });
  return html`<${FormDialog} title="${name}'s health" verb="Save" onSend=${save}
    done="Saved ${name}'s health." onClose=${onClose}>
    <div class="fields">
      <${NumberField} label="HP left" help="Of ${max_hp}." max=${max_hp} required ...${draft.field("hp")} name="wounds" />
      ${counts}
    </div>
    <${Ticks} label="Conditions" choices=${worded(campaign.ruleset, settable)} ...${draft.field("conditions")} />
  <//>`;
}
