// "How will it end?" Bots play the fight out from where it stands, many times.

import { useDraft } from "../../shared/model/draft.js";
import { ActionButton } from "../../shared/ui/action.js";
import { inPlainWords } from "../../shared/ui/explain.js";
import { SelectField } from "../../shared/ui/fields.js";
import { Form } from "../../shared/ui/form.js";
import { Loaded, useLoad } from "../../shared/ui/load.js";
import { Fold, Grid, Panel } from "../../shared/ui/parts.js";
import { counted, percent, signed } from "../../shared/ui/words.js";
import { html, useEffect } from "../../shared/vendor/preact.js";
import { OptionsEditor } from "../setup/options.js";
import { changesIn, draftOf } from "../sheet/draft.js";

/** @import { Table } from "../../shared/model/table.js" */
/** @import { Schemas } from "../../shared/types.js" */
/** @import { FormDraft } from "../sheet/draft.js" */

const POLL_MS = 400;
const LENGTHS = [
  ...[200, 1000, 5000, 20_000].map((runs) => [String(runs), runs.toLocaleString("en")]),
  ...[5, 2, 1].map((points) => [`±${points}`, `Enough for ±${counted(points, "point")}`]),
];
const MANNERS = { random: "At random", sensible: "Sensibly", tactical: "Tactically, by the odds" };

/** @param {{ table: Table }} props */
export function Simulation({ table }) {
  const draft = useDraft(`${table.id}/simulation`, { runs: "1000", policy: "sensible", otherOptions: {}, job: "" });
  // Only what is to differ is kept, so the rest follows the fight's own options when those change.
  const form = table.ruleset.forms.options;
  const own = draftOf(form, table.state.options);
  const options = { ...own, now: { ...own.now, ...draft.value.otherOptions } };
  const differs = (/** @type {[string, unknown]} */ [name, input]) => JSON.stringify(input) !== JSON.stringify(own.now[name]);
  const onChange = (/** @type {FormDraft} */ { now }) => draft.set({ otherOptions: Object.fromEntries(Object.entries(now).filter(differs)) });

  const policies = table.ruleset.bots.map((bot) => [bot, MANNERS[bot]]);

  async function start() {
    const { runs, policy } = draft.value;
    const changes = changesIn(form, options, { name: "compare.options" });
    const compare = Object.keys(changes).length ? { options: changes } : undefined;
    const length = runs.startsWith("±") ? { precision: Number(runs.slice(1)) } : { runs: Number(runs) };
    const body = { combat: table.id, ...length, policy, compare };
    draft.set({ job: (await table.client.simulate(body)).id });
  }
  return html`<${Panel} title="How will it end?">
    <p class="hint">Bots play the fight out from where it stands. They never use its real dice, so this foretells no roll.</p>
    <${Form} onSend=${start}>
      <div class="fields">
        <${SelectField} label="Fights" choices=${LENGTHS} ...${draft.field("runs")} />
        <${SelectField} label="Everyone plays" choices=${policies} ...${draft.field("policy")} />
      </div>
      <${Fold} summary="Compare with other options">
        <${OptionsEditor} ruleset=${table.ruleset} draft=${options} onChange=${onChange} name="compare.options" />
      <//>
      <div class="actions"><button type="submit" class="primary">Simulate</button></div>
    <//>
    ${draft.value.job && html`<${Job} table=${table} id=${draft.value.job} onGone=${() => draft.set({ job: "" })} />`}
  <//>`;
}

/** @param {{ table: Table, id: string, onGone: () => void }} props */
function Job({ table, id, onGone }) {
  const path = `/v1/simulations/${id}`;
  const job = useLoad((signal) => table.client.request("GET", path, { signal }), [id]);
  const isUnderWay = ["queued", "running"].includes(job.data?.status);
  useEffect(() => {
    if (Object(job.error).status === 404) onGone(); // a job is kept for an hour
    const timer = isUnderWay ? setTimeout(job.reload, POLL_MS) : undefined;
    return () => clearTimeout(timer);
  }, [job.data, job.error]);

  /** @param {Schemas["Simulation"]} job */
  function draw({ done, runs, error, result, seq }) {
    if (result) return html`<${Report} table=${table} report=${result} isStale=${seq !== table.state.seq} />`;
    if (error) return html`<p class="problem">${inPlainWords(error)}</p>`;
    if (!isUnderWay) return html`<p class="hint">Cancelled.</p>`;
    return html`<div class="row">
      <progress max=${runs} value=${done} aria-label="Fights played" />
      <${ActionButton} onPress=${() => table.client.request("DELETE", path)}>Cancel<//>
    </div>`;
  }
  return html`<${Loaded} from=${job}>${draw}<//>`;
}

/** @param {{ table: Table, report: Schemas["Report"], isStale: boolean }} props */
const Report = ({ table, report: { runs, confidence, baseline, variant }, isStale }) =>
  html`${isStale && html`<p class="problem">The fight has changed since this was played. Simulate again.</p>`}
    <div class="halves">
      <${Outcomes} table=${table} figures=${baseline} heading=${variant && "As it is"} />
      ${variant && html`<${Outcomes} table=${table} figures=${variant} heading="With the other options" />`}
    </div>
    <p class="hint">From ${counted(runs, "fight")}. The ranges are ${percent(confidence)} confidence intervals.</p>`;

/** @param {{ table: Table, figures: Schemas["Report"]["baseline"], heading: string | null }} props */
function Outcomes({ table, figures: { sides, draw, cut_off, rounds, fighters }, heading }) {
  const rows = fighters.map(({ id, falls, dies, mean_hp, max_hp }) => [
    table.nameOf(id),
    percent(falls.rate),
    percent(dies.rate),
    `${mean_hp.toFixed(1)} / ${max_hp}`,
  ]);
  return html`<div class="stack">
    ${heading && html`<h3>${heading}</h3>`}
    ${sides.map(({ side, wins }) => html`<${Ending} label="Victory for ${side}" share=${wins} hue=${table.hueOf(side)} />`)}
    ${draw.count > 0 && html`<${Ending} label="Nobody is left standing" share=${draw} />`}
    ${cut_off.count > 0 && html`<${Ending} label="Cut off undecided" share=${cut_off} />`}
    ${rounds && html`<p class="hint">Half are over within ${counted(rounds.median, "round")}, and nine in ten within ${rounds.p90}.</p>`}
    <${Grid} label="Fighters ${heading ?? ""}" heads=${["Fighter", "Falls", "Dies", "Mean HP left"]} rows=${rows} />
  </div>`;
}

/** @param {{ label: string, share: Schemas["Rate"], hue?: string }} props */
function Ending({ label, share: { rate, low, high, change }, hue = "var(--soft)" }) {
  const isClear = change && (change.low > 0 || change.high < 0);
  const shift = change && `, ${isClear ? `${signed(Math.round(change.rate * 1000) / 10)} points` : "no clear change"}`;
  return html`<div class="ending">
    <p class="spread">${label}<span><strong>${percent(rate)}</strong> <small>${percent(low)}–${percent(high)}${shift}</small></span></p>
    <div style=${{ "--share": rate, "--tone": hue }} />
  </div>`;
}
