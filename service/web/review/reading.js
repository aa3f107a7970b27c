// Fetching a round, and finding things in it.

/** @import { Table } from "../../shared/model/table.js" */
/** @import { Contest, Line, Phase, Round } from "../../shared/types.js" */
/** @import { Roll, ToldRound } from "./types.js" */

/** @typedef {{ line: Line, contest?: Contest, end: number }} Item `end` is the seq by which it has had all its effects */

/**
 * @param {Table} table
 * @param {number} number
 * @param {{ seat?: string, signal: AbortSignal }} how
 * @returns {Promise<ToldRound>}
 */
export async function fetchRound({ combat }, number, { seat, signal }) {
  /** @type {Round} */
  const round = await combat.request("GET", `rounds/${number}`, { query: { as: seat, told: true, states: false }, signal });
  const freeRolls = [];
  if (round.phases.some(({ lines }) => lines.some(({ type }) => type === "free_rolled"))) {
    for await (const roll of combat.items("free-rolls", { as: seat, round: number, voided: false })) freeRolls.push(roll);
  }
  return { ...round, freeRolls };
}

/**
 * The rolls of a round that stand, in the order in which they were made.
 *
 * @param {ToldRound} round
 * @returns {Map<number, Roll>}
 */
export function rollsOf({ phases, freeRolls }) {
  const ruled = phases.flatMap(({ contests, other_rolls }) => [...contests.flatMap(({ rolls }) => rolls), ...other_rolls]);
  return new Map([...ruled, ...freeRolls].sort((a, b) => a.seq - b.seq).map((roll) => [roll.seq, roll]));
}

/**
 * The id and the name of each fighter in a round's contests, by name.
 *
 * @param {Round} round
 */
export function contestantsIn({ phases }) {
  const contests = phases.flatMap(({ contests }) => contests);
  const names = new Map(contests.map((it) => [it.attacker, it.attacker_name]));
  for (const { defender, defender_name } of contests) names.set(defender, defender_name);
  return [...names].sort(([, a], [, b]) => a.localeCompare(b, undefined, { numeric: true }));
}

/**
 * What is told of some play: each contest with its rolls and consequences as one item, and each other line as one.
 *
 * @param {Pick<Phase, "lines" | "contests">} play
 * @returns {Item[]}
 */
export function itemsOf({ lines, contests }) {
  const cards = new Map(contests.map((contest) => [contest.seq, contest]));
  const onCards = new Set(contests.flatMap(({ rolls, consequences }) => [...rolls, ...consequences].map(({ seq }) => seq)));
  // A blow's next event sets the wounds, and may be hidden from the viewer.
  const endOf = (/** @type {Line} */ { seq, type }) => (type === "hurt" ? seq + 1 : seq);
  return lines.flatMap((line) => {
    const contest = cards.get(line.seq);
    // A free roll's sentence has its label, which a card lacks.
    if (onCards.has(line.seq) && line.type !== "free_rolled") return [];
    return { line, contest, end: Math.max(...[line, ...(contest?.consequences ?? [])].map(endOf)) };
  });
}
