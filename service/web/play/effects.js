// The effects on a fighter: what each does, and putting one on.

import { useDraft } from "../../shared/model/draft.js";
import { wordFor, worded } from "../../shared/play/describe.js";
import { ActionButton } from "../../shared/ui/action.js";
import { FormDialog } from "../../shared/ui/dialog.js";
import { NumberField, SelectField, TextField, Tick, Ticks } from "../../shared/ui/fields.js";
import { Fold } from "../../shared/ui/parts.js";
import { counted, listed, signed } from "../../shared/ui/words.js";
import { html } from "../../shared/vendor/preact.js";

/** @import { Table } from "../../shared/model/table.js" */
/** @import { Fighter } from "../../shared/types.js" */

const DURATIONS = [
  ["rounds", "Some rounds"],
  ["turn_start", "To a turn’s start"],
  ["turn_end", "To a turn’s end"],
  ["removed", "Until ended"],
];
const EACH_ROUND = [
  ["", "Nothing"],
  ["damage", "Damage"],
  ["heal", "Healing"],
];

/** @param {{ table: Table, fighter: Fighter, canEnd: boolean }} props */
export function EffectList({ table, fighter, canEnd }) {
  const rows = fighter.effects.map((effect) => {
    const end = () => table.combat.endEffect(effect.id);
    return html`<li class="effect" key=${effect.id}>
      <p><strong>${effect.name}</strong> <small>${termsOf(table, effect)}</small></p>
      ${canEnd && html`<${ActionButton} class="quiet link" aria-label="End ${effect.name}" onPress=${end}>End<//>`}
    </li>`;
  });
  return rows.length ? html`<ul aria-label="Effects">${rows}</ul>` : null;
}

/** @type {(table: Table, effect: Fighter["effects"][number]) => string} */
function termsOf({ ruleset, nameOf }, { rounds_left, until, modifier, applies_to, each_round, secret }) {
  const rolls = listed(applies_to.map((it) => wordFor(ruleset, it))) || "all checks";
  const terms = [
    modifier && `${signed(modifier)} on ${rolls}`,
    each_round &&
      (each_round.heal ? `${each_round.heal} healing each round` : `${each_round.damage} damage each round`),
    rounds_left && `${counted(rounds_left, "round")} left`,
    until && `until ${nameOf(until.combatant)}’s turn ${until.at === "turn_start" ? "starts" : "ends"}`,
    secret && "secret",
  ];
  return terms.filter(Boolean).join(" · ");
}

/** @param {{ table: Table, fighter: Fighter, onClose: () => void }} props */
export function EffectDialog({ table, fighter, onClose }) {
  const draft = useDraft(`${table.id}/effect/${fighter.id}`, {
    name: "",
    lasts: /** @type {"rounds" | "turn_start" | "turn_end" | "removed"} */ ("rounds"),
    rounds: 2,
    whose: fighter.id,
    next: false,
    modifier: /** @type {number | null} */ (null),
    applies_to: /** @type {string[]} */ ([]),
    brings: "",
    amount: "",
    secret: false,
  });
  const { name, lasts, rounds, whose, next, modifier, applies_to, brings, amount, secret } = draft.value;
  const isByTurn = lasts === "turn_start" || lasts === "turn_end";
  async function send() {
    await table.combat.addEffect({
      ...{ combatant: fighter.id, name, secret },
      ...(lasts === "rounds" && { rounds }),
      ...(isByTurn && { until: { combatant: whose, at: lasts, next: next && lasts === "turn_end" } }),
      ...(modifier ? { modifier, applies_to } : {}),
      ...(brings ? { each_round: { [brings]: amount } } : {}),
    });
    draft.clear();
  }
  return html`<${FormDialog} title="An effect on ${table.nameOf(fighter.id)}" verb="Put it on" onSend=${send}
    onClose=${onClose}>
    <${TextField} label="Name" placeholder="Burning, blessed, held…" required ...${draft.field("name")} />
    <div class="fields">
      <${SelectField} label="Lasts" choices=${DURATIONS} ...${draft.field("lasts")} />
      ${lasts === "rounds" &&
      html`<${NumberField} label="Rounds" help="This one included." min="1" required ...${draft.field("rounds")} />`}
      ${isByTurn &&
      html`<${SelectField} label="Whose turn" choices=${table.cast} ...${draft.field("whose")} name="until" />`}
    </div>
    ${lasts === "turn_end" && html`<${Tick} label="A turn that is under way does not count" ...${draft.field("next")} />`}
    <div class="fields">
      <${NumberField} label="Modifier" ...${draft.field("modifier")} />
      <${SelectField} label="Each round" choices=${EACH_ROUND} ...${draft.field("brings")} />
      ${brings &&
      html`<${TextField} label="How much" placeholder="1d6" required ...${draft.field("amount")} name="each_round" />`}
    </div>
    ${
      Boolean(modifier) &&
      html`<${Fold} summary="It counts in ${listed(applies_to.map((it) => wordFor(table.ruleset, it))) || "all checks"}">
      <${Ticks} label="Only in these rolls" choices=${worded(table.ruleset, table.ruleset.purposes)}
        ...${draft.field("applies_to")} />
    <//>`
    }
    <${Tick} label="Secret: only you know of it" ...${draft.field("secret")} />
  <//>`;
}
