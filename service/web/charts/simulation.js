// "How will this end?" Bots play the fight out from where it stands, many times.

import { optionsEditor } from "../setup/sheet.js";
import { button, fill, grid, h, hint, panel } from "../ui/dom.js";
import { field, form, select, submit } from "../ui/forms.js";
import { reporting } from "../ui/notices.js";
import { counted, percent, signed } from "../ui/words.js";

/** @import { Table } from "../table.js" */
/** @import { Schemas } from "../types.js" */

const POLL_MS = 300;

/** @param {Table} table */
export function simulationPanel(table) {
  const runs = select(
    [200, 1000, 5000, 20_000].map((count) => [String(count), count.toLocaleString("en")]),
    "1000",
  );
  const policy = select([
    ["sensible", "Sensibly"],
    ["random", "At random"],
  ]);
  const options = optionsEditor(table.ruleset, table.state.options);
  const result = h("div", { class: "stack", "aria-live": "polite" });

  async function run() {
    const changes = options.changes();
    const compare = Object.keys(changes).length ? { options: changes } : undefined;
    const body = { combat: table.id, runs: Number(runs.value), policy: policy.value, compare };
    /** @type {Schemas["Simulation"]} */
    let job = await table.client.request("POST", "/v1/simulations", { body });
    const path = `/v1/simulations/${job.id}`;
    const progress = h("progress", { max: job.runs, "aria-label": "Fights played" });
    fill(
      result,
      h(
        "div",
        { class: "row" },
        progress,
        button(
          "Cancel",
          reporting(() => table.client.request("DELETE", path)),
        ),
      ),
    );
    try {
      while (job.status === "queued" || job.status === "running") {
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
        job = await table.client.request("GET", path);
        progress.value = job.done;
      }
    } finally {
      fill(result);
    }
    if (job.error) throw new Error(job.error);
    fill(result, job.result ? report(table, job.result, job.seq) : hint("Cancelled."));
  }

  return panel(
    "How will it end?",
    hint("Bots play the fight out from where it stands. They never use its real dice, so this foretells no roll."),
    form(
      run,
      { class: "stack" },
      h("div", { class: "fields" }, field("Fights", runs), field("Everyone plays", policy), submit("Simulate")),
      h("details", {}, h("summary", {}, "Compare with other options"), options.element),
    ),
    result,
  );
}

/**
 * @param {Table} table
 * @param {Schemas["Report"]} figures
 * @param {number | null} seq
 */
function report(table, { runs, seed, confidence, baseline, variant }, seq) {
  const note = `${counted(runs, "fight")} from event ${seq}, seed ${seed}. The ranges are ${percent(confidence)} confidence intervals.`;
  return [
    h(
      "div",
      { class: "halves" },
      outcomes(table, baseline, variant && "As it is"),
      variant && outcomes(table, variant, "With the other options"),
    ),
    hint(note),
  ];
}

/**
 * @param {Table} table
 * @param {Schemas["Report"]["baseline"]} figures
 * @param {string | null} heading
 */
function outcomes(table, { sides, draw, cut_off, rounds, fighters }, heading) {
  const endings = [
    ...sides.map(({ side, wins }) => ending(`Victory for ${side}`, wins, table.hueOf(side))),
    draw.count > 0 && ending("Nobody is left standing", draw, "var(--soft)"),
    cut_off.count > 0 && ending("Cut off undecided", cut_off, "var(--soft)"),
  ];
  const rows = fighters.map(({ id, falls, dies, mean_hp, max_hp }) => [
    table.nameOf(id),
    percent(falls.rate),
    percent(dies.rate),
    `${mean_hp.toFixed(1)} / ${max_hp}`,
  ]);
  return h(
    "div",
    { class: "stack" },
    heading && h("h3", {}, heading),
    endings,
    rounds && hint(`Half are over within ${counted(rounds.median, "round")}, and nine in ten within ${rounds.p90}.`),
    grid(["Fighter", "Falls", "Dies", "Mean HP left"], rows),
  );
}

/**
 * @param {string} label
 * @param {Schemas["Rate"]} share
 * @param {string} hue
 */
function ending(label, { rate, low, high, change }, hue) {
  const clear = change && (change.low > 0 || change.high < 0);
  const shift = change && `, ${clear ? `${signed(Math.round(change.rate * 1000) / 10)} points` : "no clear change"}`;
  return h(
    "div",
    { class: "ending" },
    h(
      "p",
      { class: "spread" },
      label,
      h("span", {}, h("strong", {}, percent(rate)), h("small", {}, ` ${percent(low)}–${percent(high)}`, shift)),
    ),
    h("div", { class: "bar", "--share": rate, "--tone": hue }),
  );
}
