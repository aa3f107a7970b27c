// The Charts tab: HP over time, luck, and how the dice fell. The game master can also simulate.

import { namesOf } from "../../shared/model/table.js";
import { Loaded, useLoad } from "../../shared/ui/load.js";
import { Grid, Panel } from "../../shared/ui/parts.js";
import { signed } from "../../shared/ui/words.js";
import { html } from "../../shared/vendor/preact.js";
import { lookOf } from "./colours.js";
import { Histogram } from "./dice.js";
import { LineChart } from "./lines.js";
import { Simulation } from "./simulation.js";

/** @import { Table } from "../../shared/model/table.js" */
/** @import { Reply } from "../../shared/types.js" */

/** @typedef {Reply<"stats">} Stats */

/** @param {{ table: Table }} props */
export function ChartsTab({ table }) {
  /** @type {(signal: AbortSignal) => Promise<Stats>} */
  async function read(signal) {
    const stats = await table.combat.request("GET", "stats", { signal });
    return stats.complete ? stats : read(signal); // a long fight is counted over several requests
  }
  const stats = useLoad(read, [table], table.state.seq);
  const canSimulate = table.rules && table.state.status !== "decided";
  return html`<div class="stack charts">
    <${Loaded} from=${stats}>${(/** @type {Stats} */ figures) => html`<${Figures} ...${figures} />`}<//>
    ${canSimulate && html`<${Simulation} table=${table} />`}
  </div>`;
}

/** @param {Stats} props */
function Figures({ rounds, combatants, dice }) {
  // With his place, since one who joins may have the id of one who left.
  const placed = combatants.map(({ id, name }, index) => ({ id: id + String(index).padStart(6), name }));
  const names = [...namesOf(placed).values()];
  const seriesOf = (/** @type {"hp" | "damage"} */ figure) =>
    combatants
      .map((fighter, index) => ({ name: names[index], look: lookOf(index), values: fighter[figure] }))
      .filter(({ values }) => values.some((value) => value !== null));
  const secret = combatants.some(({ max_hp }) => max_hp === null) ? " Other sides' HP is secret." : "";
  return html`<div class="halves even">
    <${Panel} title="HP over time">
      <p class="hint">At the end of each round.${secret} Press a name to single it out.</p>
      <${LineChart} label="HP over time" unit="HP" rounds=${rounds} series=${seriesOf("hp")} />
    <//>
    <${Panel} title="Damage taken">
      <p class="hint">All that blows have done so far, round by round.</p>
      <${LineChart} label="Damage taken" unit="Damage" rounds=${rounds} series=${seriesOf("damage")} />
    <//>
    <${Luck} fighters=${combatants} names=${names} />
    <${Panel} title="Dice">
      <p class="hint">${dice.length ? "How often each face came up. The dashed line is a fair die's average." : "No die has been rolled yet."}</p>
      ${dice.map((die) => html`<${Histogram} key="${die.source}${die.sides}" die=${die} />`)}
    <//>
  </div>`;
}

/** @param {{ fighters: Stats["combatants"], names: string[] }} props */
function Luck({ fighters, names }) {
  const widest = Math.max(1, ...fighters.map(({ luck }) => Math.abs(luck.net)));
  /** @type {(count: number, expected: number) => unknown} */
  const against = (count, expected) => html`${count}\u00a0<small>(${expected.toFixed(1)})</small>`;
  const rows = fighters.map(({ luck: { net, hits, expected_hits, hits_taken, expected_hits_taken } }, index) => [
    names[index],
    against(hits, expected_hits),
    against(hits_taken, expected_hits_taken),
    html`<div class="luck ${net < 0 ? "bad" : "good"}" style=${{ "--share": net / widest }}><i />${signed(Math.round(net * 10) / 10)}</div>`,
  ]);
  return html`<${Panel} title="Luck">
    <p class="hint">Hits landed and taken, with what the exact odds expected in brackets. Luck is the difference, in hits.</p>
    <${Grid} label="Luck by fighter" heads=${["Fighter", "Landed", "Taken", "Luck"]} rows=${rows} />
  <//>`;
}
