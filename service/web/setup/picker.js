// The choice of what a fighter starts from.

import { TextField } from "../../shared/ui/fields.js";
import { html, useState } from "../../shared/vendor/preact.js";
import { BLANK, presetsOf, sourceOf } from "./entrant.js";

/** @import { Character, Ruleset } from "../../shared/types.js" */
/** @import { Source } from "./entrant.js" */

const SEARCHED_FROM = 10;
const MAX_SHOWN = 60;

/** @param {Character} member */
export const canFight = ({ fight, conditions }) => !fight && !conditions.includes("dead");

/**
 * @param {object} props
 * @param {Ruleset} props.ruleset
 * @param {readonly Character[]} [props.members] those of a campaign that can be chosen
 * @param {(source: Source) => void} props.onPick
 */
export function SourcePicker({ ruleset, members = [], onPick }) {
  const [sought, seek] = useState("");
  const sources = [...members.map(sourceOf), ...presetsOf(ruleset)];
  const found = sources.filter(({ name }) => name.toLowerCase().includes(sought.trim().toLowerCase()));
  /** @type {(heading: string, kind: Source["kind"]) => unknown} */
  function shelf(heading, kind) {
    const all = found.filter((source) => source.kind === kind);
    if (!all.length) return null;
    return html`<section class="stack" aria-label=${heading}>
      <h3 class="eyebrow">${heading}</h3>
      <div class="sources">${all.slice(0, MAX_SHOWN).map(button)}</div>
      ${all.length > MAX_SHOWN && html`<p class="hint">Search to find the other ${all.length - MAX_SHOWN}.</p>`}
    </section>`;
  }
  const button = (/** @type {Source} */ source) =>
    html`<button type="button" key=${source.id} onClick=${() => onPick(source)}>
      <strong>${source.name}</strong> <small>${source.summary}</small>
    </button>`;
  return html`<div class="stack">
    <div class="row adder">
      <button type="button" onClick=${() => onPick(BLANK)}>Blank sheet</button>
      ${sources.length >= SEARCHED_FROM &&
      html`<${TextField} label="Search" type="search" placeholder="Search" value=${sought} onValue=${seek} />`}
    </div>
    ${shelf("Characters", "character")}${shelf("Bestiary", "creature")}${shelf("Presets", "preset")}
    ${sought && !found.length && html`<p class="hint">Nobody has that name.</p>`}
  </div>`;
}
