// The roll box: any dice at any moment, as a plain roll, a check, an opposed roll, damage or healing, or a request.

import { useDraft } from "../../model/draft.js";
import { Chips, SelectField, TextField, Ticks } from "../../ui/fields.js";
import { Form, InputError } from "../../ui/form.js";
import { Fold, Panel } from "../../ui/parts.js";
import { html } from "../../vendor/preact.js";
import { RollHistory } from "./history.js";
import { DiceOdds } from "./odds.js";
import { facesIn } from "./request.js";
import { throwsOwnDice } from "./venue.js";

/** @import { Body } from "../../types.js" */
/** @import { Story } from "../story/load.js" */
/** @import { Roller, Venue } from "./venue.js" */

const QUICK_DICE = [4, 6, 8, 10, 12, 20, 100];
const VERBS = { plain: "Roll", check: "Roll", versus: "Roll", apply: "Roll and apply", ask: "Ask" };
const SUCCEEDS = [
  ["at_least", "High rolls"],
  ["at_most", "Low rolls"],
];
const APPLIED = [
  ["damage", "Damage"],
  ["blow", "A blow, with all that a hit brings"],
  ["heal", "Healing"],
];

/** What goes back to its default after a roll, so that the next is never applied or asked for by accident. */
const FOR_ONE_ROLL = {
  kind: /** @type {keyof typeof VERBS} */ ("plain"),
  label: "",
  needs: "",
  faces: "",
  opposing: "",
  target: "",
};
const BLANK = {
  ...FOR_ONE_ROLL,
  expression: "",
  combatant: "",
  secret: /** @type {"" | "own" | "gm"} */ (""),
  succeeds: /** @type {"at_least" | "at_most"} */ ("at_least"),
  as: /** @type {"damage" | "blow" | "heal"} */ ("damage"),
  combatants: /** @type {string[]} */ ([]),
};

/** @param {{ venue: Venue, story: Story }} props */
export function RollBox({ venue, story }) {
  const { canWrite, isOpen } = venue.table;
  return html`<${Panel} title="Dice" class="roll-box">
    ${canWrite && isOpen && html`<${RollForm} venue=${venue} />`}
    <${RollHistory} venue=${venue} story=${story} />
  <//>`;
}

/** @param {{ venue: Venue }} props */
function RollForm({ venue }) {
  const { table, log, fighters, patients, nameOf } = venue;
  const own = fighters.filter(({ yours }) => yours);
  const seated = table.state.seats.flatMap((seat) => ("combatants" in seat ? seat.combatants : seat.characters));
  const defaults = { ...BLANK, combatant: table.isGm ? "" : (own[0]?.id ?? ""), combatants: [...new Set(seated)] };
  const draft = useDraft(`${log.id}/${table.state.viewer}/roll`, defaults);
  const kinds = [
    ["plain", "Plain"],
    ["check", "Check"],
    ...(own.length && fighters.length > 1 ? [["versus", "Opposed"]] : []),
    ...(table.isGm && patients.length ? [["apply", "Damage or healing"]] : []),
    ...(table.isGm && fighters.length ? [["ask", "Ask for a roll"]] : []),
  ];
  // Whoever was chosen may have left since.
  const roller = own.find(({ id }) => id === draft.value.combatant);
  const combatants = draft.value.combatants.filter((id) => fighters.some((it) => it.id === id));
  const canThrow = draft.value.kind !== "ask" && throwsOwnDice(venue, roller?.id ?? "");
  const entered = { ...draft.value, combatant: roller?.id ?? "", combatants, faces: canThrow ? draft.value.faces : "" };
  const { kind, expression, secret } = entered;

  async function send() {
    const answer = await (kind === "ask"
      ? log.request("POST", "roll-requests", { body: requestOf(entered) })
      : log.freeRoll(rollOf(entered)));
    draft.set(FOR_ONE_ROLL);
    return answer;
  }

  /** @param {{ roll?: { total: number | null, success: boolean | null } }} answer */
  function outcome({ roll }) {
    if (!roll) return "The roll has been asked for.";
    if (roll.total === null) return "Rolled blind: only the game master sees it.";
    return `Rolled ${roll.total}${roll.success === null ? "" : roll.success ? ": a success" : ": a failure"}.`;
  }

  const addDie = (/** @type {number} */ sides) => draft.set({ expression: withDie(expression, sides) });
  const cast = (/** @type {readonly Roller[]} */ some) => some.map(({ id }) => [id, nameOf(id)]);
  /** @type {(label: string, name: string, some: readonly Roller[]) => unknown} */
  const target = (label, name, some) =>
    html`<${SelectField} ...${draft.field("target")} ...${{ label, name }} required
      choices=${[["", "Choose…"], ...cast(some)]} />`;
  const succeeds = html`<${SelectField} label="Best are" choices=${SUCCEEDS} ...${draft.field("succeeds")} />`;
  const needs = html`<${TextField} label="Needs" placeholder=${kind === "ask" ? "Optional" : "15"}
    required=${kind === "check"} ...${draft.field("needs")} />`;
  const fieldsOfKind = {
    plain: null,
    check: html`${needs}${succeeds}`,
    versus: html`${target(
      "Against",
      "versus.combatant",
      fighters.filter((it) => it !== roller),
    )}
      <${TextField} label="Their dice" placeholder="The same" ...${draft.field("opposing")} name="versus" />${succeeds}`,
    apply: html`${target("To", "apply", patients)}
      <${SelectField} label="As" choices=${APPLIED} ...${draft.field("as")} />`,
    ask: html`<${Ticks} label="Who is asked" choices=${cast(fighters)} ...${draft.field("combatants")}
      value=${combatants} />
      ${needs}${succeeds}`,
  };
  const rollers = [["", table.isGm ? "Game master" : "No fighter"], ...cast(own)];
  const secrecy = [
    ["", "Everyone"],
    ["own", "The roller and the game master"],
    ["gm", "The game master alone (blind)"],
  ];
  const chosen = [
    kind !== "plain" && kinds.find(([id]) => id === kind)?.[1],
    secret && (secret === "gm" ? "Blind" : "Secret"),
  ];

  return html`<${Form} onSend=${send} done=${outcome} sendsOnEnter=${kind === "plain"} aria-label="Roll dice">
    <div class="roll-line">
      <${TextField} label="Dice to roll" placeholder="2d6 + 3" required autocapitalize="off" spellcheck=${false}
        maxlength="500" ...${draft.field("expression")} />
      <button type="submit" class="primary">${VERBS[kind]}</button>
    </div>
    <div class="quick-dice" role="group" aria-label="Add a die">
      ${QUICK_DICE.map((sides) => html`<button type="button" onClick=${() => addDie(sides)}>d${sides}</button>`)}
      <button type="button" aria-label="Clear the dice" onClick=${() => draft.set({ expression: "" })}>×</button>
    </div>
    <${DiceOdds} client=${table.client} sheet=${kind === "ask" ? null : roller?.sheet} ...${entered}
      needs=${["check", "ask"].includes(kind) ? entered.needs : ""} />
    <${Fold} summary=${chosen.filter(Boolean).join(" · ") || "Checks, secret rolls and more"}>
      <${Chips} label="Kind of roll" choices=${kinds} ...${draft.field("kind")} />
      <div class="fields">${fieldsOfKind[kind]}</div>
      <div class="fields">
        ${kind !== "ask" && own.length > 0 &&
        html`<${SelectField} label="Rolled by" choices=${rollers} ...${draft.field("combatant")}
          value=${entered.combatant} />`}
        <${TextField} label="What for" placeholder="Optional" ...${draft.field("label")} />
        <${SelectField} label="Seen by" choices=${secrecy} ...${draft.field("secret")} />
        ${canThrow && html`<${TextField} label="Faces of real dice" placeholder="Optional" ...${draft.field("faces")} />`}
      </div>
    <//>
  <//>`;
}

/** @param {typeof BLANK} entered */
const termsOf = ({ expression, label, secret }) => ({
  expression,
  label: label.trim() || undefined,
  secret: secret || undefined,
});

/**
 * @param {typeof BLANK} entered
 * @returns {Body<"free-rolls">}
 */
function rollOf(entered) {
  const { kind, combatant, faces, needs, succeeds, target, opposing, as } = entered;
  const roll = { ...termsOf(entered), combatant: combatant || undefined, faces: facesIn(faces) };
  if (kind === "check") return { ...roll, needs, succeeds };
  if (kind === "apply") return { ...roll, apply: { combatant: target, as } };
  if (kind !== "versus") return roll;
  if (!combatant) throw new InputError("Choose who makes the opposed roll.", "combatant");
  return { ...roll, succeeds, versus: { combatant: target, expression: opposing.trim() || undefined } };
}

/** @param {typeof BLANK} entered */
function requestOf(entered) {
  const { combatants, needs, succeeds } = entered;
  return { ...termsOf(entered), combatants, ...(needs.trim() ? { needs, succeeds } : {}) };
}

/**
 * An expression with one more die: a d6 makes "2d6" of "1d6", and "1d20 + 1d6" of "1d20".
 *
 * @type {(expression: string, sides: number) => string}
 */
function withDie(expression, sides) {
  const last = new RegExp(`^(|.*\\+ ?)(\\d*)d${sides}$`).exec(expression.trim());
  if (last) return `${last[1]}${Number(last[2] || 1) + 1}d${sides}`;
  return [expression.trim(), `1d${sides}`].filter(Boolean).join(" + ");
}
