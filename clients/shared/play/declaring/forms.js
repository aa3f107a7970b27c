// The forms in which a viewer declares for his fighters, one by one or all together.

import { ActionButton } from "../../ui/action.js";
import { explain } from "../../ui/explain.js";
import { Tick } from "../../ui/fields.js";
import { Form } from "../../ui/form.js";
import { notify } from "../../ui/notices.js";
import { counted, title } from "../../ui/words.js";
import { html, useState } from "../../vendor/preact.js";
import { declared, namesFor, someOf } from "../describe.js";
import { ManeuverEditor } from "../maneuvers.js";
import { subjectOf } from "../subject.js";
import { Quote } from "./quote.js";

/** @import { Table } from "../../model/table.js" */
/** @import { DeclarePrompt } from "../../types.js" */
/** @import { Declaration } from "./offers.js" */
/** @import { Plans } from "./plans.js" */

/** With more fighters than this to declare for, one form is open at a time. */
const MAX_OPEN_FORMS = 2;

/** @param {{ table: Table, plans: Plans, prompts: DeclarePrompt[] }} props */
export function Declarations({ table, plans, prompts }) {
  const [opened, open] = useState("");
  const current = prompts.find(({ combatant }) => combatant === opened) ?? prompts[0];
  const hues = new Map(table.sides.map((side) => [side, table.hueOf(side)]));
  const sideOf = (/** @type {DeclarePrompt} */ it) => table.fighter(it.combatant)?.side ?? "";
  const cards = prompts.map((prompt) => {
    const style = { "--hue": hues.get(sideOf(prompt)) };
    if (prompt === current || prompts.length <= MAX_OPEN_FORMS) {
      const allies = prompts.filter((it) => it !== prompt && sideOf(it) === sideOf(prompt));
      return html`<div class="panel prompt" key=${prompt.combatant} style=${style}>
        <${DeclareForm} key=${subjectOf(prompt)} table=${table} plans=${plans} prompt=${prompt} allies=${allies} />
      </div>`;
    }
    const { maneuvers } = plans.of(prompt);
    const name = table.nameOf(prompt.combatant);
    const attributes = { style, "aria-label": `Choose for ${name}`, onClick: () => open(prompt.combatant) };
    return html`<button type="button" class="queued" key=${prompt.combatant} ...${attributes}>
      <strong>${name}</strong>
      <span class=${maneuvers.length ? "" : "hint"}>
        ${maneuvers.length ? declared(maneuvers, namesFor(table, prompt.combatant)) : "Choose…"}
      </span>
    </button>`;
  });
  return html`<div class="declarations">
    ${cards} ${prompts.length > 1 && html`<${Together} table=${table} plans=${plans} prompts=${prompts} />`}
  </div>`;
}

/** @param {{ table: Table, plans: Plans, prompt: DeclarePrompt, allies?: DeclarePrompt[] }} props */
export function DeclareForm({ table, plans, prompt, allies = [] }) {
  const { combatant, may_be_empty } = prompt;
  const [name, plan] = [table.nameOf(combatant), plans.of(prompt)];
  const { maneuvers, standing } = plan;
  const isChosen = maneuvers.length > 0;
  const editor = {
    table,
    prompt,
    maneuvers,
    habit: plans.habit(prompt),
    onChange: (/** @type {Declaration} */ maneuvers) => plans.set([[combatant, { ...plan, maneuvers }]]),
    choose: (/** @type {Declaration[]} */ ways) => plans.firstLegal(prompt, ways).catch(() => undefined),
  };
  const setStanding = (/** @type {boolean} */ standing) => plans.set([[combatant, { ...plan, standing }]]);

  async function copy() {
    const unable = await plans.copy(prompt, allies);
    const copied = `Copied to ${counted(allies.length - unable.length, "fighter")}.`;
    const rest = unable.length ? ` ${someOf(unable.map((it) => table.nameOf(it.combatant)))} cannot do that.` : "";
    notify(copied + rest, unable.length ? "bad" : "good");
  }

  return html`<${Form} onSend=${() => plans.declare([prompt])} aria-label="Declare for ${name}">
    <div class="spread">
      <h2>${name} <small>${title(prompt.step)}</small></h2>
      ${isChosen && allies.length > 0 && html`<${ActionButton} class="quiet link" onPress=${copy}>Copy to allies<//>`}
    </div>
    ${
      !isChosen &&
      plans.canRepeat(prompt) &&
      html`<button type="button" class="again" onClick=${() => plans.repeat([prompt])}>
      Same again: <small>${declared(editor.habit, namesFor(table, combatant))}</small>
    </button>`
    }
    <${ManeuverEditor} ...${editor} />
    ${(isChosen || may_be_empty) &&
    html`<${Tick} label="Standing order: repeat it until I withdraw it" value=${standing} onValue=${setStanding} />`}
    <div class="actions send">
      <button type="submit" class=${isChosen ? "primary" : ""} disabled=${!isChosen && !may_be_empty}>
        ${isChosen || !may_be_empty ? "Declare" : "Declare nothing"}
      </button>
      ${isChosen && html`<${Quote} table=${table} plans=${plans} prompt=${prompt} maneuvers=${maneuvers} />`}
    </div>
  <//>`;
}

/** @param {{ table: Table, plans: Plans, prompts: DeclarePrompt[] }} props */
function Together({ table, plans, prompts }) {
  const chosen = prompts.filter((it) => plans.of(it).maneuvers.length);
  const repeaters = prompts.filter((it) => !plans.of(it).maneuvers.length && plans.canRepeat(it));
  const isIdle = !chosen.length && prompts.every((it) => it.may_be_empty);
  const sent = isIdle ? prompts : chosen;

  async function declare() {
    try {
      await plans.declare(sent);
    } catch (error) {
      const atFault = sent[Number(/^items\[(\d+)/.exec(Object(error).field)?.[1])];
      throw atFault ? new Error(`${table.nameOf(atFault.combatant)}: ${explain(error)} Nothing was declared.`) : error;
    }
  }

  return html`<div class="actions together">
    <span class="hint">${chosen.length} of ${prompts.length} chosen</span>
    ${repeaters.length > 0 &&
    html`<button type="button" onClick=${() => plans.repeat(repeaters)}>Same again for all</button>`}
    <${ActionButton} key=${prompts[0].id} class=${isIdle ? "" : "primary"} disabled=${!sent.length} onPress=${declare}>
      ${isIdle ? "Declare nothing for all" : "Declare together"}
    <//>
  </div>`;
}
