// A campaign's roster as a spreadsheet: downloading it, and uploading one with a preview.

import { ClashlogError } from "../../clashlog.js";
import { ActionButton } from "../../shared/ui/action.js";
import { DialogButton, FormDialog } from "../../shared/ui/dialog.js";
import { explain } from "../../shared/ui/explain.js";
import { Chips, Field, SelectField } from "../../shared/ui/fields.js";
import { download } from "../../shared/ui/hand-over.js";
import { useLoad } from "../../shared/ui/load.js";
import { Panel } from "../../shared/ui/parts.js";
import { html, useState } from "../../shared/vendor/preact.js";
import { Preview, Refused, summaryOf } from "./roster-preview.js";

/** @import { CampaignTable } from "../../shared/model/campaign.js" */

/** @typedef {{ name: string, bytes: ArrayBuffer, encoding?: string, worksheet?: string, worksheets?: string[] }} Chosen */

const ENCODINGS = [
  ["", "Choose…"],
  ["windows-1252", "Western European"],
  ["windows-1250", "Central European"],
  ["windows-1251", "Cyrillic"],
  ["windows-1253", "Greek"],
  ["windows-1254", "Turkish"],
  ["windows-1257", "Baltic"],
  ["macintosh", "Western European, from an old Mac"],
  ["shift_jis", "Japanese"],
  ["gbk", "Chinese, simplified"],
  ["big5", "Chinese, traditional"],
  ["cp949", "Korean"],
];

/** @param {{ campaign: CampaignTable, isEmpty: boolean }} props */
export function RosterPanel({ campaign, isEmpty }) {
  if (!campaign.isGm || !campaign.canWrite) return null;
  const save = (/** @type {"csv" | "xlsx"} */ format) => async () =>
    download(`${campaign.state.name}.${format}`, await campaign.campaign.roster({ format }));
  const uploading = (/** @type {() => void} */ close) => html`<${Upload} campaign=${campaign} onClose=${close} />`;
  return html`<${Panel} title="Roster" class="spreadsheet ${isEmpty ? "first-step" : ""}">
    <p class="hint">
      The party and the bestiary as a spreadsheet, one to a row. ${isEmpty && "The download is a template to fill in."}
    </p>
    <div class="actions">
      ${campaign.rules && html`<${DialogButton} label="Upload a roster">${uploading}<//>`}
      <${ActionButton} onPress=${save("xlsx")}>Download XLSX<//>
      <${ActionButton} onPress=${save("csv")}>Download CSV<//>
    </div>
  <//>`;
}

/** @param {{ campaign: CampaignTable, onClose: () => void }} props */
function Upload({ campaign, onClose }) {
  const [chosen, choose] = useState(/** @type {Chosen | null} */ (null));
  const send = async (dry_run = false) =>
    chosen &&
    campaign.campaign.importRoster(chosen.bytes, { dry_run, encoding: chosen.encoding, worksheet: chosen.worksheet });
  const { data: report, error, reload } = useLoad(() => send(true), [chosen], campaign.state.seq);

  /** @param {{ currentTarget: HTMLInputElement }} event */
  async function take({ currentTarget: input }) {
    const [file] = input.files ?? [];
    // The bytes are kept, so that what is imported is what was previewed.
    if (file) choose({ name: file.name, bytes: await file.arrayBuffer() });
    input.value = ""; // or the same file, once mended, could not be chosen again
  }
  const picker = (/** @type {object} */ attributes) =>
    html`<input type="file" accept=".csv,.tsv,.txt,.xlsx,.ods" onChange=${take} ...${attributes} />`;
  const help =
    "CSV, XLSX or ODS. A row updates whoever has its name, or else adds him. Wounds stay, and nobody is removed.";
  const dialog = {
    title: "Upload a roster",
    verb: "Import",
    wide: Boolean(chosen),
    disabled: !report?.added && !report?.updated,
    onClose,
  };
  return html`<${FormDialog} ...${dialog} onSend=${() => send()} done=${summaryOf}>
    <div class="file-picker">
      <${Field} label=${chosen ? "Choose another file" : "Choose a file"} help=${help}>${picker}<//>
    </div>
    ${chosen &&
    html`<h3>${chosen.name}</h3>
      <${Reading} chosen=${chosen} error=${error} onChoose=${choose} />
      ${report && html`<${Preview} report=${report} ruleset=${campaign.ruleset} />`}
      ${!report && !error && html`<p class="hint">Reading it…</p>`}
      ${error && html`<${Failure} error=${error} onRetry=${reload} />`}`}
  <//>`;
}

/**
 * Asks for what a file does not say about itself.
 *
 * @param {{ chosen: Chosen, error: unknown, onChoose: (chosen: Chosen) => void }} props
 */
function Reading({ chosen, error, onChoose }) {
  const { field, message } = Object(error);
  const worksheets = field === "worksheet" ? /`(.*)`\. /.exec(message)?.[1].split("`, `") : chosen.worksheets;
  if (worksheets) {
    const pick = (/** @type {string} */ worksheet) => onChoose({ ...chosen, worksheet, worksheets });
    const choices = worksheets.map((name) => [name, name]);
    return html`<${Chips} label="Which worksheet holds the roster?" choices=${choices}
      value=${chosen.worksheet} onValue=${pick} />`;
  }
  if (field !== "encoding" && !chosen.encoding) return null;
  const pick = (/** @type {string} */ encoding) => onChoose({ ...chosen, encoding: encoding || undefined });
  const help = "This file does not say which letters it uses. Choose them and check the names, or save it as XLSX.";
  return html`<${SelectField} label="Alphabet" help=${help} choices=${ENCODINGS} value=${chosen.encoding} onValue=${pick} />`;
}

/** @param {{ error: unknown, onRetry: () => void }} props */
function Failure({ error, onRetry }) {
  if (error instanceof ClashlogError && error.errors.length) return html`<${Refused} errors=${error.errors} />`;
  const { field, status, code } = Object(error);
  if (field === "worksheet" || field === "encoding") return null;
  return html`<div class="row" role="alert">
    <p class="problem">${code === "body_too_large" ? "This file is too large to be a roster." : explain(error)}</p>
    ${![400, 413].includes(status) && html`<button type="button" onClick=${onRetry}>Try again</button>`}
  </div>`;
}
