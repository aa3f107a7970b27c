// The Charts tab: HP over time, luck, and how the dice fell. The game master can also simulate.

import { hue, nameAmong } from "../table.js";
import { badge, grid, h, hint, panel } from "../ui/dom.js";
import { latest, redraw } from "../ui/regions.js";
import { counted, signed } from "../ui/words.js";
import { lineChart } from "./lines.js";
import { simulationPanel } from "./simulation.js";

/** @import { Table } from "../table.js" */
/** @import { Reply, Schemas, View } from "../types.js" */

/**
 * @param {Table} table
 * @returns {View}
 */
export function chartsView(table) {
  const figures = h("div", { class: "halves even" });
  const simulation = table.isGm && simulationPanel(table);

  const update = latest(async () => {
    /** @type {Reply<"stats">} */
    let stats;
    do stats = await table.combat.request("GET", "stats");
    while (!stats.complete);
    redraw(figures, { ...stats, seq: null }, () => [...overTime(stats), luck(stats.combatants), dice(stats.dice)]);
  });

  return { element: h("div", { class: "stack charts" }, figures, simulation), update };
}

/** @param {Reply<"stats">} stats */
function overTime({ rounds, combatants }) {
  /**
   * @param {string} label
   * @param {"hp" | "damage"} figure
   * @param {string} note
   */
  function chart(label, figure, note) {
    const series = combatants.map((fighter, index) => ({
      name: nameAmong(combatants, fighter.id),
      hue: hue(index),
      values: fighter[figure],
    }));
    return panel(
      label,
      hint(note),
      lineChart(
        label,
        rounds,
        series.filter(({ values }) => values.some((value) => value !== null)),
      ),
    );
  }
  const secret = combatants.some(({ max_hp }) => max_hp === null) ? " Other sides' HP is secret." : "";
  return [
    chart("HP over time", "hp", `At the end of each round.${secret}`),
    chart("Damage taken", "damage", "All that blows have done so far, round by round."),
  ];
}

/** @param {Schemas["FighterStats"][]} fighters */
function luck(fighters) {
  const widest = Math.max(1, ...fighters.map(({ luck }) => Math.abs(luck.net)));
  /** @type {(count: number, expected: number) => (string | HTMLElement)[]} */
  const against = (count, expected) => [`${count} `, h("small", {}, `(${expected.toFixed(1)})`)];
  const rows = fighters.map(({ id, luck: { net, hits, expected_hits, hits_taken, expected_hits_taken } }) => [
    nameAmong(fighters, id),
    against(hits, expected_hits),
    against(hits_taken, expected_hits_taken),
    h(
      "div",
      { class: ["luck", net < 0 ? "bad" : "good"], "--share": net / widest },
      h("i"),
      signed(Math.round(net * 10) / 10),
    ),
  ]);
  const note = "Hits landed and taken, with what the exact odds expected in brackets. Luck is the difference, in hits.";
  return panel("Luck", hint(note), grid(["Fighter", "Landed", "Taken", "Luck"], rows));
}

/** @param {Schemas["DieStats"][]} kinds */
function dice(kinds) {
  return panel(
    "Dice",
    hint(
      kinds.length
        ? "How often each face came up. The dashed line is a fair die's average."
        : "No die has been rolled yet.",
    ),
    kinds.map(histogram),
  );
}

/** @param {Schemas["DieStats"]} die */
function histogram({ source, sides, counts, fairness: { throws, needed, verdict } }) {
  const tallest = Math.max(...counts);
  const finding = {
    fair: badge("Looks fair", "good"),
    suspect: badge("Suspect", "bad"),
    too_few: badge(`Needs ${needed} to judge`),
  }[verdict];
  const name = `d${sides}, ${source === "table" ? "at the table" : "the server's"}`;
  const tally = counts.map((count, index) => `${index + 1}: ${counted(count, "time")}`);
  const bars = counts.map((count, index) =>
    h("span", { "--share": count / tallest, title: tally[index] }, sides <= 20 && index + 1),
  );
  return h(
    "figure",
    {},
    h(
      "figcaption",
      { class: "spread" },
      h("span", {}, h("strong", {}, name), " ", h("small", {}, counted(throws, "throw"))),
      finding,
    ),
    h(
      "div",
      {
        class: "histogram",
        role: "img",
        "aria-label": `${name}. ${tally.join(", ")}`,
        "--fair": throws / sides / tallest,
      },
      bars,
    ),
  );
}
