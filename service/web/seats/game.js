// The game that a fight or a campaign is played by: its options, its house rules and its book.

import { Dialog, DialogButton } from "../../shared/ui/dialog.js";
import { inPlainWords } from "../../shared/ui/explain.js";
import { TextField } from "../../shared/ui/fields.js";
import { Fold, Panel } from "../../shared/ui/parts.js";
import { signed, title } from "../../shared/ui/words.js";
import { html, useState } from "../../shared/vendor/preact.js";
import { EditOptions } from "../setup/dialogs.js";
import { DICE_MODES } from "../setup/entrant-fields.js";

/** @import { CampaignTable } from "../../shared/model/campaign.js" */
/** @import { Table } from "../../shared/model/table.js" */
/** @import { Ruleset } from "../../shared/types.js" */
/** @import { FormField } from "../sheet/fields.js" */

/** @param {{ table: Table | CampaignTable }} props */
export function Game({ table }) {
  const { ruleset, state } = table;
  const { house_rules: houseRules = {}, ...values } = /** @type {Record<string, any>} */ (state.options);
  const options = ruleset.forms.options.filter(({ name }) => name !== "house_rules");
  const valueOf = (/** @type {FormField} */ { name, default: usual }) => values[name] ?? usual ?? null;
  const isUsual = (/** @type {FormField} */ option) =>
    JSON.stringify(valueOf(option)) === JSON.stringify(option.default ?? null);
  const fact = (/** @type {FormField} */ option) =>
    html`<dt>${option.label}</dt><dd>${inWords(option, valueOf(option))}</dd>`;
  const houseRule = (/** @type {[string, number]} */ [id, figure]) =>
    html`<dt>House rule: ${ruleset.rules.find((rule) => rule.id === id)?.title ?? id}</dt>
      <dd>${figure ? signed(figure) : "Off"}</dd>`;
  const reading = (/** @type {() => void} */ close) => html`<${Book} ruleset=${ruleset} onClose=${close} />`;
  const editing = (/** @type {() => void} */ close) => html`<${EditOptions} table=${table} onClose=${close} />`;
  return html`<${Panel} title=${ruleset.title}>
    <p class="hint">${ruleset.credit}</p>
    <dl class="facts">
      <dt>Dice</dt><dd>${DICE_MODES.find(([mode]) => mode === state.dice)?.[1]}</dd>
      ${options.filter((it) => !isUsual(it)).map(fact)} ${Object.entries(houseRules).map(houseRule)}
    </dl>
    <${Fold} summary="Options that are as usual"><dl class="facts">${options.filter(isUsual).map(fact)}</dl><//>
    <div class="actions">
      <${DialogButton} label="Look up a rule">${reading}<//>
      ${table.rules && html`<${DialogButton} label="Change the options">${editing}<//>`}
    </div>
  <//>`;
}

/** @type {(option: FormField, value: unknown) => string} */
function inWords(option, value) {
  if (Array.isArray(value)) return value.map((it) => inWords(option.item ?? option, it)).join(", ") || "None";
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (value === null) return "None";
  if (typeof value === "object") {
    return Object.entries(value)
      .map(([name, it]) => `${title(name)}: ${inWords(option, it)}`)
      .join(", ");
  }
  return option.choices?.find((choice) => choice.value === value)?.label ?? String(value);
}

/** @param {{ ruleset: Ruleset, onClose: () => void }} props */
function Book({ ruleset, onClose }) {
  const [sought, seek] = useState("");
  const found = ruleset.rules.filter((rule) =>
    `${rule.id} ${rule.title} ${rule.text}`.toLowerCase().includes(sought.trim().toLowerCase()),
  );
  const entries = found.map(
    (rule) =>
      html`<li class="entry" key=${rule.id}>
        <h3>${rule.id} ${title(rule.title)}</h3>
        <p>${inPlainWords(rule.text)}</p>
      </li>`,
  );
  return html`<${Dialog} title="The rules of ${ruleset.title}" onClose=${onClose}>
    <div class="stack book">
      <${TextField} label="Search" type="search" value=${sought} onValue=${seek} />
      ${found.length ? html`<ul class="stack">${entries}</ul>` : html`<p class="hint">No rule says that.</p>`}
    </div>
  <//>`;
}
