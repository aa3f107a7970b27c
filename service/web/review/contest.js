// A contest as a card: both sides' dice and modifiers, the rule that decided, and what came of it.

import { wordFor } from "../../shared/play/describe.js";
import { Badge } from "../../shared/ui/parts.js";
import { percent, signed, title, words } from "../../shared/ui/words.js";
import { html } from "../../shared/vendor/preact.js";
import { Cite } from "./cite.js";

/** @import { Table } from "../../shared/model/table.js" */
/** @import { Contest, Schemas } from "../../shared/types.js" */
/** @import { Children } from "../../shared/vendor/preact.js" */

/** @typedef {{ table: Table, contest: Contest }} Props */

const GRADES = { critical: "accent", success: "good", failure: undefined, fumble: "bad" };
const SOURCES = { table: "rolled at the table", throwaway: "made up for this preview", server: "", carried: "" };

/** @param {Props & { brief?: boolean, children?: Children }} props the children are its tools */
export function ContestCard({ table, contest, brief, children }) {
  const { attacker_name, defender_name, headline, marks, rolls, damage, consequences, explanation, rule, voided } = contest;
  const name = `${attacker_name} against ${defender_name}`;
  const others = rolls.filter((roll) => !isShown(contest, roll));
  const told = consequences.filter(({ type }) => type !== "hurt" && type !== "health_set");
  return html`<article class="contest ${voided ? "voided" : ""}" aria-label=${name} tabindex="-1">
    <div class="spread"><h4>${name}</h4><strong class="headline">${headline}</strong></div>
    <div class="sides">${marks.map((mark) => html`<${Mark} table=${table} contest=${contest} mark=${mark} />`)}</div>
    ${damage.map((blow) => html`<${Blow} table=${table} contest=${contest} blow=${blow} />`)}
    ${told.length > 0 && html`<p>${told.map(({ text }) => text).join(" ")}</p>`}
    ${!brief &&
    html`<details>
        <summary>Why, and the odds</summary>
        <p>${explanation}</p>
        ${others.map((roll) => html`<${OtherRoll} table=${table} roll=${roll} />`)}
        <${Odds} contest=${contest} />
      </details>
      <div class="spread">
        <div class="hint">${title(rule.title)} <${Cite} table=${table} id=${rule.id} /></div>
        <div class="row tools">${children}</div>
      </div>`}
  </article>`;
}

/** @type {(contest: Contest, blow: Schemas["Damage"]) => Schemas["AuditedRoll"] | undefined} */
const rollOf = ({ rolls, marks }, { by, faces }) =>
  rolls.find((it) => it.combatant === by && it.faces.join() === faces.join() && marks.every(({ roll }) => roll !== it.seq));

/**
 * Whether a mark or a blow already shows a roll.
 *
 * @type {(contest: Contest, roll: Schemas["AuditedRoll"]) => boolean}
 */
const isShown = (contest, roll) =>
  contest.marks.some((mark) => mark.roll === roll.seq) || contest.damage.some((blow) => rollOf(contest, blow) === roll);

/** @param {{ faces: readonly number[], dropped?: readonly number[] }} props */
const Faces = ({ faces, dropped = [] }) =>
  html`<span class="faces">
    ${faces.map((face, at) => html`<${dropped.includes(at) ? "del" : "span"} class="die">${face}<//>`)}
  </span>`;

/** @param {Props & { mark: Schemas["AuditedMark"] }} props */
function Mark({ table, contest, mark }) {
  const { name, combatant, purpose, skill, base, modifiers, effective, faces, value, grade } = mark;
  const roll = contest.rolls.find(({ seq }) => seq === mark.roll);
  const isWorked = Boolean(roll?.breakdown);
  return html`<div class="mark ${contest.winner === combatant ? "won" : ""}">
    <p><strong>${name}</strong> <small>${wordFor(table.ruleset, purpose)}</small></p>
    <div class="row">
      ${faces.length > 0 && html`<${Faces} faces=${faces} dropped=${roll?.dropped} />`}
      ${(faces.length !== 1 || faces[0] !== value) && html`<b class="value" title="What was compared">${value}</b>`}
      ${grade && html`<${Badge} tone=${GRADES[grade]}>${title(grade)}<//>`}
    </div>
    <ul class="terms">
      ${isWorked && !base ? html`<li>${roll?.breakdown}</li>` : html`<li>${words(skill ?? "base")}<b>${base}</b></li>`}
      ${modifiers.map((term) => html`<${Term} table=${table} term=${term} />`)}
      ${modifiers.length > 0 && !isWorked && html`<li class="sum">in all<b>${effective}</b></li>`}
    </ul>
    <${Provenance} roll=${roll} />
  </div>`;
}

/** @param {{ table: Table, term: Schemas["Term"] }} props */
function Term({ table, term: { title, rule, value, by_name, before_house_rule: before } }) {
  const notes = [title, before != null && `house rule in place of ${signed(before)}`, by_name && `says ${by_name}`];
  return html`<li>
    <div>${notes.filter(Boolean).join(", ")} <${Cite} table=${table} id=${rule} /></div><b>${signed(value)}</b>
  </li>`;
}

/** @param {{ roll?: Schemas["AuditedRoll"] }} props */
function Provenance({ roll }) {
  const notes = roll ? [SOURCES[roll.source], roll.amends && `amended from ${roll.amends.faces.join(", ")}`].filter(Boolean) : [];
  return notes.length > 0 && html`<small class=${roll?.source}>${notes.join("; ")}</small>`;
}

/** @param {Props & { blow: Schemas["Damage"] }} props */
function Blow({ table, contest, blow }) {
  const { name, amount, part, faces, rolled, terms, hp_before, hp_after } = blow;
  const roll = rollOf(contest, blow);
  // An expression has its own working, which need not be a sum of faces.
  const isSum = faces.length > 0 && !contest.rolls.some(({ breakdown }) => breakdown);
  const bonus = isSum ? rolled - faces.reduce((sum, face) => sum + face) : 0;
  return html`<div class="blow ${amount ? "hurts" : ""}">
    <p class="spread">
      <strong>${name} takes ${amount || "no"} damage${part && ` to the ${words(part)}`}</strong>
      ${hp_after !== null && html`<small>${hp_before} → ${hp_after} HP</small>`}
    </p>
    <ul class="terms">
      <li>
        <div class="row">
          ${faces.length ? html`<${Faces} faces=${faces} dropped=${roll?.dropped} />` : "damage"}
          <${Provenance} roll=${roll} />
        </div>
        <b>${rolled - bonus}</b>
      </li>
      ${bonus !== 0 && html`<li>weapon<b>${signed(bonus)}</b></li>`}
      ${roll?.breakdown && html`<li>${roll.breakdown}</li>`}
      ${terms.map((term) => html`<${Term} table=${table} term=${term} />`)}
    </ul>
  </div>`;
}

/** @param {{ table: Table, roll: Schemas["AuditedRoll"] }} props */
const OtherRoll = ({ table, roll }) =>
  html`<div class="row">
    <small>${roll.name}, ${wordFor(table.ruleset, roll.purpose)}${roll.effective !== null && ` at ${roll.effective}`}</small>
    ${roll.modifiers.map(({ value, rule }) =>
      html`<div class="hint">${signed(value)} <${Cite} table=${table} id=${rule} /></div>`)}
    <${Faces} faces=${roll.faces} dropped=${roll.dropped} /><${Provenance} roll=${roll} />
  </div>`;

/** @param {{ contest: Contest }} props */
function Odds({ contest: { odds, attacker_name } }) {
  const chances = Object.entries(odds ?? {}).flatMap(([outcome, fraction]) => {
    const [above, below = 1] = fraction.split("/").map(Number);
    return above ? `${words(outcome)} ${percent(above / below)}` : [];
  });
  return chances.length > 0 && html`<p class="hint">${attacker_name}'s odds were: ${chances.join(", ")}.</p>`;
}
