// All that the viewer is asked in a fight, and what he has declared and can still take back.

import { useDraft } from "../model/draft.js";
import { ActionButton } from "../ui/action.js";
import { DiceBoxes, Ticks } from "../ui/fields.js";
import { Form } from "../ui/form.js";
import { notation } from "../ui/words.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../vendor/preact.js";
import { EnteredDice } from "./amend.js";
import { Declared } from "./declaring/declared.js";
import { Declarations, DeclareForm } from "./declaring/forms.js";
import { Plans } from "./declaring/plans.js";
import { declared, namesFor, someOf, wordFor } from "./describe.js";
import { RequestForm } from "./rolls/request.js";
import { venueOfFight } from "./rolls/venue.js";
import { subjectOf } from "./subject.js";

/** @import { Table } from "../model/table.js" */
/** @import { ClaimPrompt, Prompt, RollPrompt } from "../types.js" */
/** @import { Story } from "./story/load.js" */

/** @param {{ table: Table, story?: Story }} props with the story, faces that were just typed can be amended */
export function Prompts({ table, story }) {
  const plans = useMemo(() => new Plans(table), [table]);
  const asked = new Set(table.asked);
  const isBots = (/** @type {Prompt} */ it) =>
    table.isGm && it.kind === "declare" && Boolean(table.fighter(it.combatant)?.bot);
  const all = table.canWrite ? table.state.prompts : [];
  const [bots, people] = [all.filter(isBots), all.filter((it) => !isBots(it))];
  const declaring = people.filter((it) => asked.has(it) && it.kind === "declare");
  const others = people.filter((it) => asked.has(it) && it.kind !== "declare");
  const rolls = others.filter((it) => it.kind === "roll");

  const element = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    // One roll is typed straight after the last. A phone's keyboard would cover what has just happened.
    const isFree = document.activeElement === document.body && matchMedia("(pointer: fine)").matches;
    if (isFree)
      element.current?.querySelector(/** @type {"input"} */ (".dice-boxes input"))?.focus({ preventScroll: true });
  }, [rolls[0]?.id]);

  const asking = (/** @type {Prompt} */ prompt) => ({ key: subjectOf(prompt), table, plans, prompt });
  const advance = (/** @type {Prompt[]} */ some) => () => table.combat.advance(some);
  return html`<div class="prompts" ref=${element}>
    ${others.map((it) => html`<div class="panel prompt" key=${subjectOf(it)}><${Answer} ...${asking(it)} /></div>`)}
    ${
      table.isGm &&
      rolls.length > 1 &&
      html`<${ActionButton} onPress=${advance(rolls)}>Let the server roll all of these<//>`
    }
    ${declaring.length > 0 && html`<${Declarations} table=${table} plans=${plans} prompts=${declaring} />`}
    ${
      bots.length > 0 &&
      html`<div class="panel"><div class="spread">
      <p>Bots wait for your word: ${someOf(bots.map((it) => table.nameOf(it.combatant)))}.</p>
      <${ActionButton} class="primary" onPress=${advance(bots)}>Let them play on<//>
    </div></div>`
    }
    ${people.filter((it) => !asked.has(it)).map((it) => html`<${Theirs} ...${asking(it)} />`)}
    ${story && html`<${EnteredDice} table=${table} story=${story} />`}
    <${Declared} table=${table} plans=${plans} />
  </div>`;
}

/** @typedef {{ table: Table, plans: Plans, prompt: Prompt }} Asking */

/** @param {Asking} props */
function Answer({ table, plans, prompt }) {
  if (prompt.kind === "declare") return html`<${DeclareForm} table=${table} plans=${plans} prompt=${prompt} />`;
  if (prompt.kind === "claim") return html`<${ClaimForm} table=${table} prompt=${prompt} />`;
  if (prompt.requested) return html`<${RequestForm} venue=${venueOfFight(table)} prompt=${prompt} />`;
  return html`<${DiceForm} table=${table} prompt=${prompt} />`;
}

/**
 * A player's prompt, as the game master gets it.
 *
 * @param {Asking} props
 */
function Theirs(props) {
  const { table, prompt } = props;
  const [isOpen, setOpen] = useState(false);
  const name = table.nameOf(prompt.combatant);
  return html`<div class="panel theirs">
    <div class="spread">
      <p>Waiting for ${table.playerFor(prompt)}: <strong>${name}</strong>’s ${askedOf(table, prompt)}</p>
      <button type="button" class="quiet link" aria-label="Step in for ${name}" aria-expanded=${isOpen}
        onClick=${() => setOpen(!isOpen)}>
        Step in
      </button>
    </div>
    ${isOpen && html`<${Answer} ...${props} />`}
  </div>`;
}

/**
 * What a prompt asks for, such as "attack roll".
 *
 * @type {(table: Table, prompt: Prompt) => string}
 */
export function askedOf({ ruleset }, prompt) {
  if (prompt.kind !== "roll") return prompt.kind === "claim" ? "claims" : "declaration";
  return prompt.requested
    ? `roll${prompt.label ? ` for “${prompt.label}”` : ""}`
    : `${wordFor(ruleset, prompt.purpose)} roll`;
}

/** @param {{ table: Table, prompt: RollPrompt }} props */
function DiceForm({ table, prompt }) {
  const { combatant, against, effective, dice, expression, faces = [] } = prompt;
  const draft = useDraft(`${table.id}/dice/${subjectOf(prompt)}`, { faces: /** @type {number[]} */ ([]) });
  const [name, purpose] = [table.nameOf(combatant), wordFor(table.ruleset, prompt.purpose)];
  const foe = against && ` against ${table.nameOf(against)}`;
  const skill = effective !== null && !expression && `, at ${effective}`;
  async function send() {
    await table.combat.roll(prompt, draft.value.faces);
    draft.clear();
  }
  return html`<${Form} onSend=${send} sendsOnEnter aria-label="Roll ${purpose} for ${name}">
    <h2>${name} <small>Real dice</small></h2>
    <p>
      Roll <strong>${notation(dice)}</strong>${faces.length ? " more" : ""} for ${purpose}${foe}${skill}.
      ${expression && html` <small>${expression}${faces.length ? `, with ${faces.join(", ")} so far` : ""}</small>`}
    </p>
    <div class="actions">
      <${DiceBoxes} dice=${dice} ...${draft.field("faces")} />
      <button type="submit" class="primary">Enter</button>
      ${table.isGm &&
      html`<${ActionButton} class="quiet link" onPress=${() => table.combat.advance([prompt])}>Let the server roll<//>`}
    </div>
  <//>`;
}

/** @param {{ table: Table, prompt: ClaimPrompt }} props */
function ClaimForm({ table, prompt }) {
  const { id, combatant, claims } = prompt;
  const draft = useDraft(`${table.id}/claims/${subjectOf(prompt)}`, { allowed: [...claims] });
  const name = table.nameOf(combatant);
  const maneuvers = table.fighter(combatant)?.declaration?.maneuvers ?? [];
  async function send() {
    await table.combat.command("claims", {
      prompt: id,
      strike: claims.filter((it) => !draft.value.allowed.includes(it)),
    });
    draft.clear();
  }
  return html`<${Form} onSend=${send} aria-label="Claims of ${name}">
    <h2>${name} <small>Claims</small></h2>
    <p>${declared(maneuvers, namesFor(table, combatant))}</p>
    <${Ticks} label="Claims that count" choices=${claims} ...${draft.field("allowed")} />
    <div class="actions">
      <button type="submit" class="primary">Rule</button><span class="hint">Untick a claim to strike it.</span>
    </div>
  <//>`;
}
