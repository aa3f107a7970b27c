// One of a few choices that each need a sentence or two of explanation.

import { Group } from "../../shared/ui/fields.js";
import { html, useId } from "../../shared/vendor/preact.js";

/** @import { Children } from "../../shared/vendor/preact.js" */

/** @typedef {{ value: string, label: string, says: Children, disabled?: boolean }} Option */

/** @param {{ label: string, name?: string, options: Option[], value?: string, onValue: (value: string) => void }} props */
export function ExplainedChoice({ label, name, options, value: chosen, onValue }) {
  const group = useId();
  const cards = options.map(({ value, label, says, disabled }) => {
    const input = { checked: value === chosen, disabled, "aria-label": label, "aria-describedby": `${group}-${value}` };
    return html`<label class="choice" key=${value}>
      <input type="radio" name=${group} onChange=${() => onValue(value)} ...${input} />
      <div><strong>${label}</strong><div class="hint says" id="${group}-${value}">${says}</div></div>
    </label>`;
  });
  return html`<${Group} label=${label} name=${name}><div class="choices">${cards}</div><//>`;
}
