// The game master's corrections to one fighter. Only what he touches is sent, so a change by anyone else stands.

import { useDraft } from "../../shared/model/draft.js";
import { PositionFields } from "../../shared/play/declaring/inputs.js";
import { worded } from "../../shared/play/describe.js";
import { FormDialog } from "../../shared/ui/dialog.js";
import { Group, NumberField, SelectField, TextField, Tick, Ticks } from "../../shared/ui/fields.js";
import { InputError } from "../../shared/ui/form.js";
import { Fold } from "../../shared/ui/parts.js";
import { html } from "../../shared/vendor/preact.js";

/** @import { Table } from "../../shared/model/table.js" */
/** @import { Fighter } from "../../shared/types.js" */

/** @typedef {Record<string, any>} Entered a correction's fields, with `counter` and `count` for a new counter */

const DICE = [
  ["server", "The server's"],
  ["table", "Real dice, typed in"],
];
/** The fields that null clears. In any other, an empty box means no change. */
const CLEARABLE = new Set(["bot", "initiative", "position", "shown_as"]);

/** @param {{ table: Table, fighter: Fighter, onClose: () => void }} props */
export function CorrectionDialog({ table, fighter, onClose }) {
  const draft = useDraft(`${table.id}/correct/${fighter.id}`, { entered: {}, reason: "" });
  const { entered, reason } = draft.value;
  const name = table.nameOf(fighter.id);
  async function send() {
    await table.combat.correct({ ...changeOf(fighter, entered), reason });
    draft.clear();
  }
  const onChange = (/** @type {Entered} */ entered) => draft.set({ entered });
  return html`<${FormDialog} title="Correct ${name}" verb="Correct" onSend=${send} onClose=${onClose}
    done="${name} is corrected.">
    <${CorrectionFields} table=${table} fighter=${fighter} entered=${entered} onChange=${onChange} />
    <${TextField} label="Reason" help="Players see it." required maxlength="2000" ...${draft.field("reason")} />
  <//>`;
}

/**
 * The correction's item for what has been entered. Throws if that changes nothing.
 *
 * @type {(fighter: Fighter, entered: Entered) => { combatant: string }}
 */
export function changeOf(fighter, { counter = "", count, ...entered }) {
  if (counter.trim()) entered.counters = { ...entered.counters, [counter.trim()]: count ?? 0 };
  const given = Object.entries(entered).map(([name, value]) => [
    name,
    value === "" || value === undefined ? null : value,
  ]);
  const changes = given.filter(([name, value]) => {
    const isEmpty = value === null ? !CLEARABLE.has(name) : value === 0 && ["damage", "heal"].includes(name);
    const before = Object(fighter)[name] ?? (Array.isArray(value) ? [] : name === "rest" ? false : null);
    return !isEmpty && JSON.stringify(value) !== JSON.stringify(before);
  });
  if (!changes.length) throw new InputError(`Nothing about ${fighter.name} has been changed yet.`);
  return { combatant: fighter.id, ...Object.fromEntries(changes) };
}

/** @param {{ table: Table, fighter: Fighter, entered: Entered, onChange: (entered: Entered) => void }} props */
export function CorrectionFields({ table: { ruleset, sides }, fighter, entered, onChange }) {
  /** @param {string} name */
  function field(name) {
    const value = name in entered ? entered[name] : Object(fighter)[name];
    return { name, value, onValue: (/** @type {unknown} */ value) => onChange({ ...entered, [name]: value ?? null }) };
  }

  const had = fighter.conditions;
  const ticked = [...had, ...(entered.add_conditions ?? [])].filter((it) => !entered.remove_conditions?.includes(it));
  const tick = (/** @type {string[]} */ now) =>
    onChange({
      ...entered,
      add_conditions: now.filter((it) => !had.includes(it)),
      remove_conditions: had.filter((it) => !now.includes(it)),
    });
  const conditions = worded(ruleset, [...new Set([...ruleset.conditions, ...had])]);

  const counters = Object.entries({ ...fighter.counters, ...entered.counters }).map(([name, count]) => {
    const set = (/** @type {number | null} */ count) =>
      onChange({ ...entered, counters: { ...entered.counters, [name]: count } });
    return html`<${NumberField} key=${name} label=${name} value=${count} onValue=${set} placeholder="Removed" />`;
  });
  const players = [["", "A person"], ...ruleset.bots.map((bot) => [bot, `A ${bot} bot`])];

  return html`<div class="fields">
      <${NumberField} label="Damage" min="0" ...${field("damage")} />
      <${NumberField} label="Healing" min="0" ...${field("heal")} />
      <${NumberField} label="Temporary HP" min="0" ...${field("temp_hp")} />
      <${NumberField} label="Initiative" ...${field("initiative")} />
      <${NumberField} label="Modifier to the next check" ...${field("modifier")} />
    </div>
    <${Fold} summary="Conditions">
      <${Ticks} label="Conditions" name="add_conditions" choices=${conditions} value=${ticked} onValue=${tick} />
      ${Object(fighter).bruises > 0 && html`<${Tick} label="Rested: the bruises are gone" ...${field("rest")} />`}
    <//>
    <${Fold} summary="Counters">
      <${Group} class="fields" label="Such as potions or arrows" name="counters">${counters}<//>
      <div class="fields">
        <${TextField} label="New counter" ...${field("counter")} />
        <${NumberField} label="Its number" ...${field("count")} />
      </div>
    <//>
    <${Fold} summary="Name, side, dice and place">
      <div class="fields">
        <${TextField} label="Name" required ...${field("name")} />
        <${TextField} label="Seen by foes as" ...${field("shown_as")} />
        <${TextField} label="Side" required list="sides" ...${field("side")} />
        <datalist id="sides">${sides.map((side) => html`<option value=${side}></option>`)}</datalist>
      </div>
      <div class="fields">
        <${SelectField} label="Played by" choices=${players} ...${field("bot")} />
        <${SelectField} label="Dice" choices=${DICE} ...${field("dice")} />
      </div>
      <${PositionFields} label="Place on the map" ...${field("position")} />
      <div class="ticks">
        <${Tick} label="Hidden" ...${field("hidden")} /><${Tick} label="Dormant" ...${field("dormant")} />
      </div>
    <//>`;
}
