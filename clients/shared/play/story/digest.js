// The latest events boiled down to their outcomes, with what matters most to the viewer first.

import { listed, words } from "../../ui/words.js";
import { someOf, wordFor } from "../describe.js";

/** @import { Table } from "../../model/table.js" */
/** @import { Told } from "./load.js" */

/** The game master's word, the viewer's fighters, all the others, and what only leads up to an outcome. */
const RANKS = /** @type {const} */ (["ruling", "own", "other", "working"]);
const RULINGS = new Set(["corrected", "noted", "undone", "redone", "ruled", "claim_ruled", "closed", "decided"]);
const WORKINGS = new Set(
  "revealed rolled checked initiative_set initiative_changed roll_requested mark_compared".split(" "),
);
const LINES_AT_A_GLANCE = 4;
/** The kinds of contest that are blows or shots. */
const ATTACKS = new Set(["attack", "off_hand_attack", "melee", "ranged", "shoot"]);

/** @typedef {{ seq: number, text: string, rank: (typeof RANKS)[number] }} Line */

/** @type {(table: Table, events: Told[]) => Line[]} */
export function digest(table, events) {
  const own = new Set(table.seat?.combatants);
  const standing = events.filter(({ voided, type }) => !voided && type !== "round_began");
  const recent = sinceLastMove(standing, own);
  const names = (/** @type {Told} */ it) =>
    [it.combatant, it.by, it.attacker, it.defender, it.against].some((id) => own.has(id));
  // That a foe falls to his blow is his news too.
  const ownContests = new Set(recent.flatMap((it) => (it.type === "contested" && names(it) ? [String(it.seq)] : [])));
  const groups = gathered(table, outcomesOf(recent));
  const isCrowded = groups.filter(([{ type }]) => !WORKINGS.has(type)).length > LINES_AT_A_GLANCE;
  const lines = groups.map((alike) => {
    const [{ seq, type }] = alike;
    const isOwn = type !== "shown" && alike.some((it) => names(it) || ownContests.has(it.contest));
    /** @type {Line["rank"]} */
    const rank = RULINGS.has(type) ? "ruling" : WORKINGS.has(type) ? "working" : isOwn ? "own" : "other";
    // A miss changes nothing, so it makes way when room is short. The latest ruling may overturn an earlier one.
    const makesWay = isCrowded && isMiss(alike[0]) && !own.has(alike[0].attacker);
    const order = rank === "ruling" ? -seq : makesWay ? Number.MAX_SAFE_INTEGER : seq;
    return { seq, rank, order, text: inBrief(table, alike) };
  });
  const outcomes = lines.filter(({ rank }) => rank !== "working");
  const shown = outcomes.length ? outcomes : lines;
  return shown.sort((a, b) => RANKS.indexOf(a.rank) - RANKS.indexOf(b.rank) || a.order - b.order);
}

/**
 * The events from the start of the last phase that one of his fighters played, or else that anyone did.
 *
 * @type {(events: Told[], own: Set<string>) => Told[]}
 */
function sinceLastMove(events, own) {
  const played = events.filter(({ type }) => type === "revealed");
  const last = played.at(-1);
  if (!last) return events;
  const { round, phase } = played.findLast((it) => own.has(it.combatant) && it.round >= last.round - 1) ?? last;
  return events.slice(events.findIndex((it) => it.round === round && it.phase === phase));
}

/**
 * Leaves out what a blow's own line says: the contest before it, and the new HP after it.
 *
 * @param {Told[]} events
 */
function outcomesOf(events) {
  const wounding = new Set(events.flatMap(({ type, contest }) => (type === "hurt" ? [contest] : [])));
  return events.filter(({ type, seq }, index) => {
    if (type === "contested") return !wounding.has(String(seq));
    return type !== "health_set" || !["hurt", "healed"].includes(events[index - 1]?.type);
  });
}

/** @param {Told} event */
const isMiss = ({ type, kind, attacker, winner, marks }) =>
  type === "contested" && ATTACKS.has(kind) && winner !== attacker && marks[0].purpose !== marks[1]?.purpose;

/**
 * The events in groups that make one line each: the hits on one fighter, the misses at him, his changes of condition,
 * a correction with his new HP, and those who appear on one side.
 *
 * @type {(table: Table, events: Told[]) => Told[][]}
 */
function gathered(table, events) {
  /** @type {Map<string | number, Told[]>} */
  const groups = new Map();
  /** @type {any} */
  let correction;
  for (const event of events) {
    const { seq, type, combatant, by, attacker, defender } = event;
    const isHit = type === "hurt" && by !== combatant && table.fighter(by);
    const isGathered = isHit || type === "conditions_changed" || (isMiss(event) && table.fighter(attacker));
    if (type === "corrected") correction = event;
    const isByHand = type === "health_set" && correction?.time === event.time && correction?.combatant === combatant;
    const subject = type === "shown" && table.fighter(combatant) ? event.side : isGathered && (combatant ?? defender);
    const key = subject ? `${type}/${subject}` : isByHand ? correction.seq : seq;
    groups.set(key, [...(groups.get(key) ?? []), event]);
  }
  return [...groups.values()];
}

/** @type {(table: Table, alike: Told[]) => string} */
function inBrief(table, alike) {
  const [{ type, combatant, by, attacker, defender, kind, reason, side, sentence }] = alike;
  const areKnown = (/** @type {string[]} */ ...ids) => ids.every((id) => table.fighter(id));
  if (type === "corrected" && areKnown(combatant)) {
    return `${alike[1]?.sentence ?? `${table.nameOf(combatant)} is corrected.`} The game master: “${reason}”`;
  }
  if (type === "shown" && alike.length > 1) {
    return `${someOf(alike.map((it) => table.nameOf(it.combatant)))} appear, fighting for ${side}.`;
  }
  if (type === "hurt" && by !== combatant && areKnown(by, combatant)) return hits(table, alike);
  if (type === "conditions_changed" && areKnown(combatant)) return conditions(table, alike);
  if (type === "contested" && kind !== "opposed" && areKnown(attacker, defender)) return attempts(table, alike);
  return sentence;
}

/**
 * Fighters as the subject of a verb: "Ulf hits", or "Ulf and Orm hit".
 *
 * @type {(table: Table, ids: string[], one: string, several: string) => string}
 */
function doing({ nameOf }, ids, one, several) {
  const names = [...new Set(ids)].map(nameOf);
  return `${someOf(names)} ${names.length > 1 ? several : one}`;
}

/** @type {(table: Table, blows: Told[]) => string} */
function hits(table, blows) {
  const [{ combatant, part }] = blows;
  const total = blows.reduce((sum, { amount }) => sum + amount, 0);
  const subject = doing(
    table,
    blows.map(({ by }) => by),
    "hits",
    "hit",
  );
  const where = blows.length === 1 && part ? ` in the ${words(part)}` : "";
  const harm = total ? ` for ${total}${blows.length > 1 ? " in all" : ""}` : ", to no effect";
  return `${subject} ${table.nameOf(combatant)}${where}${harm}.`;
}

/** @type {(table: Table, changes: Told[]) => string} */
function conditions({ ruleset, nameOf }, changes) {
  /** @type {Map<string, boolean>} */
  const holds = new Map();
  for (const { gained = [], lost = [] } of changes) {
    for (const condition of lost) holds.set(condition, false);
    for (const condition of gained) holds.set(condition, true);
  }
  if (holds.get("dead")) return `${nameOf(changes[0].combatant)} is dead.`;
  const parts = [true, false].flatMap((wanted) => {
    const named = [...holds].flatMap(([id, held]) => (held === wanted ? [wordFor(ruleset, id)] : []));
    return named.length ? [`${wanted ? "now" : "no longer"} ${listed(named)}`] : [];
  });
  return `${nameOf(changes[0].combatant)}: ${parts.join("; ")}.`;
}

/** @type {(table: Table, contests: Told[]) => string} */
function attempts(table, contests) {
  const [{ attacker, defender, winner, kind }] = contests;
  const [one, other] = [table.nameOf(attacker), table.nameOf(defender)];
  if (isMiss(contests[0]))
    return `${doing(
      table,
      contests.map((it) => it.attacker),
      "misses",
      "miss",
    )} ${other}.`;
  if (!ATTACKS.has(kind))
    return `${one} ${winner === attacker ? "succeeds" : "fails"} against ${other} (${words(kind)}).`;
  if (!winner) return `Neither ${one} nor ${other} gets through.`;
  return winner === attacker ? `${one} gets through to ${other}.` : `${other} gets through to ${one}.`;
}
