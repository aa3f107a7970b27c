// What has just happened, in a few short lines.

import { Loaded } from "../../ui/load.js";
import { html, useMemo } from "../../vendor/preact.js";
import { digest } from "./digest.js";

/** @import { Table } from "../../model/table.js" */
/** @import { Story, Told } from "./load.js" */

const MAX_LINES = 8;

/** @param {{ table: Table, story: Story }} props */
export function Latest({ table, story }) {
  const lines = () => html`<${Lines} table=${table} events=${story.data?.events} isBehind=${story.isBehind} />`;
  return html`<section class="latest" aria-label="Just now">
    <h2 class="eyebrow">Just now</h2>
    <${Loaded} from=${story}>${lines}<//>
  </section>`;
}

/** @param {{ table: Table, events: Told[], isBehind: boolean }} props */
function Lines({ table, events, isBehind }) {
  const all = useMemo(() => digest(table, events), [table, events]);
  if (!all.length) return html`<p class="hint">Nothing yet.</p>`;
  return html`<ul class=${isBehind ? "behind" : ""} tabindex="0" aria-live="polite">
    ${all.slice(0, MAX_LINES).map(({ seq, text, rank }) => html`<li key=${seq} class=${rank}>${text}</li>`)}
    ${all.length > MAX_LINES && html`<li class="hint">And ${all.length - MAX_LINES} more in the story.</li>`}
  </ul>`;
}
