// What importing a roster would change, or why it cannot be imported.

import { Badge, Grid } from "../../shared/ui/parts.js";
import { counted, listed, title, words } from "../../shared/ui/words.js";
import { html } from "../../shared/vendor/preact.js";

/** @import { Ruleset, Schemas } from "../../shared/types.js" */

/** @typedef {Schemas["RosterReport"]} Report */
/** @typedef {Schemas["RosterRemark"]} Remark */

/**
 * The service puts a cell's text in backticks. It is shown as it was typed, underscores and all.
 *
 * @param {string} sentence
 */
const quoted = (sentence) => sentence.replace(/`([^`]*)`/g, "“$1”");

/** @param {Report} report */
export function summaryOf({ dry_run, added, updated, unchanged }) {
  if (!added && !updated) {
    return unchanged ? "The campaign already has all of this." : "The file has no rows below its headings.";
  }
  const verbs = dry_run ? ["to add", "to update", "unchanged"] : ["added", "updated", "unchanged"];
  return `${listed([added, updated, unchanged].flatMap((count, index) => (count ? `${count} ${verbs[index]}` : [])))}.`;
}

/** @param {{ report: Report, ruleset: Ruleset }} props */
export function Preview({ report, ruleset }) {
  const { items, warnings } = report;
  const rows = items
    .filter(({ outcome }) => outcome !== "unchanged")
    .map((item) => [item.row, item.name, html`<${Outcome} item=${item} ruleset=${ruleset} />`]);
  return html`<p role="status"><b>${summaryOf(report)}</b></p>
    ${rows.length > 0 && html`<${Grid} label="What would change" heads=${["Row", "Name", "Change"]} rows=${rows} />`}
    ${warnings.length > 0 &&
    html`<h4>${counted(warnings.length, "warning")}</h4><${Remarks} label="Warnings" remarks=${warnings} />`}`;
}

/** @param {{ item: Schemas["RosterRow"], ruleset: Ruleset }} props */
function Outcome({ item: { kind, changes, before, after }, ruleset }) {
  if (!before) return html`<${Badge} tone="good">New ${kind}<//> ${after.max_hp} HP`;
  /** @param {string} column */
  function labelOf(column) {
    const [first, ...rest] = column.split(".");
    return [ruleset.forms.sheet.find(({ name }) => name === first)?.label ?? title(first), ...rest.map(words)].join(
      ", ",
    );
  }
  const shown = (/** @type {unknown} */ value) =>
    typeof value === "boolean" ? (value ? "yes" : "no") : String(value ?? "none");
  return html`<ul>
    ${changes.map((it) => html`<li>${labelOf(it.column)}: ${shown(it.before)} → <b>${shown(it.after)}</b></li>`)}
    ${before.hp !== after.hp &&
    after.hp < after.max_hp &&
    html`<li class="hint">Wounds stay, which leaves ${after.hp} / ${after.max_hp} HP.</li>`}
  </ul>`;
}

/** @param {{ errors: Remark[] }} props */
export const Refused = ({ errors }) =>
  html`<p class="problem" role="alert">
      ${counted(errors.length, "error")}, so nothing can be imported. Mend the file and choose it again.
    </p>
    <${Remarks} label="Errors" remarks=${errors} />`;

/** @param {{ label: string, remarks: Remark[] }} props */
function Remarks({ label, remarks }) {
  const columnOf = (/** @type {Remark} */ { column, cell }) =>
    column && cell ? `${column} (${cell})` : (column ?? cell ?? "");
  const rows = remarks.map((remark) => [remark.row, columnOf(remark), quoted(remark.detail)]);
  return html`<${Grid} label=${label} heads=${["Row", "Column", "Remark"]} rows=${rows} />`;
}
