// What a declaration in the making would cost and its odds, or else the rule that forbids it.

import { Illegal, Malformed } from "../../../clashlog.js";
import { Dialog, DialogButton } from "../../ui/dialog.js";
import { explain } from "../../ui/explain.js";
import { useLoad } from "../../ui/load.js";
import { Grid } from "../../ui/parts.js";
import { counted, percent } from "../../ui/words.js";
import { html } from "../../vendor/preact.js";
import { declared, namesFor, someOf } from "../describe.js";

/** @import { Table } from "../../model/table.js" */
/** @import { DeclarePrompt, Reply, Schemas } from "../../types.js" */
/** @import { Declaration } from "./offers.js" */
/** @import { Plans } from "./plans.js" */

/** @typedef {Reply<"odds", "post">} Odds */

/** @param {{ table: Table, plans: Plans, prompt: DeclarePrompt, maneuvers: Declaration }} props */
export function Quote({ table, plans, prompt, maneuvers }) {
  const subject = [prompt.id, JSON.stringify(maneuvers)];
  const { combatant } = prompt;
  // A correction to him or to a target changes the figures. Someone else's declaration does not.
  const targets = [...new Set(maneuvers.flatMap(({ target, targets }) => [target ?? [], targets ?? []].flat()))];
  const version = JSON.stringify([table.state.options, [combatant, ...targets].map((id) => table.fighter(id))]);
  const cost = useLoad((signal) => plans.costOf(prompt, maneuvers, signal), subject, version);
  const odds = useLoad(
    /** @returns {Promise<Odds | null>} */
    async (signal) =>
      targets.length ? table.combat.request("POST", "odds", { body: { combatant, maneuvers }, signal }) : null,
    subject,
    version,
  );
  if (cost.error instanceof Illegal || cost.error instanceof Malformed) {
    return html`<p class="quote problem" role="status">${explain(cost.error)}</p>`;
  }
  // A target is filled in unasked, and on a phone its menu may be out of sight when Declare is not.
  const facts = [
    targets.length > 0 && `→ ${someOf(targets.map(table.nameOf))}`,
    cost.data !== undefined && (cost.data ? counted(cost.data, "action") : "no action"),
  ];
  return html`<div class="quote">
    <span class="hint" role="status">${facts.filter(Boolean).join(" · ")}</span>
    ${odds.data?.attacks.length ? html`<${OddsButton} table=${table} combatant=${combatant} odds=${odds.data} />` : null}
  </div>`;
}

/** @param {{ table: Table, combatant: string, odds: Odds }} props */
function OddsButton({ table, combatant, odds: { attacks, assumed, caveat } }) {
  const isGuess = assumed.some((it) => it.sheet_basis !== "known" || (it.maneuvers && it.maneuvers_basis !== "known"));
  const label = attacks.length > 1 ? "Odds" : `Odds: ${isGuess ? "about " : ""}${percent(attacks[0].hit.value)}`;
  const rows = attacks.map(({ target, weapon, kind, hit, outcomes, mean_damage }) => [
    html`${table.nameOf(target)} <small>${namesFor(table, combatant).thing(weapon ?? kind)}</small>`,
    html`<strong title=${hit.exact}>${percent(hit.value)}</strong>`,
    percent(outcomes.critical.value),
    percent(outcomes.fumble.value),
    mean_damage.value.toFixed(1),
  ]);
  const dialog = (/** @type {() => void} */ close) =>
    html`<${Dialog} title="The odds for ${table.nameOf(combatant)}" onClose=${close}>
      <div class="stack">
        <${Grid} label="Odds" heads=${["Against", "Hit", "Critical", "Fumble", "Mean damage"]} rows=${rows} />
        ${assumed.flatMap((it) => guesses(table, it)).map((guess) => html`<p>${guess}</p>`)}
        <p class="hint">${caveat}</p>
      </div>
    <//>`;
  return html`<${DialogButton} class="quiet link" label=${label}>${dialog}<//>`;
}

/** @type {(table: Table, assumed: Schemas["Assumed"]) => string[]} */
function guesses(table, { combatant, sheet_basis, maneuvers_basis, maneuvers }) {
  const name = table.nameOf(combatant);
  const said = maneuvers && declared(maneuvers, namesFor(table, combatant));
  return [
    ...(sheet_basis === "known" ? [] : [`The sheet of ${name} is secret, so these figures are against a stand-in.`]),
    ...(said && maneuvers_basis !== "known" ? [`${name} is taken to declare: ${said}.`] : []),
  ];
}
