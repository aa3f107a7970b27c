// Checks that each roll is the one that the seed gave.
// Right faces are not enough: a server free to choose a roll's key or epoch could try one after another.

import { DiceState, isFree } from "./epochs.js";
import { digestOf } from "./log.js";
import { BadEvent, counted, failedAt, figure, verdict } from "./report.js";
import { checkWorking, derive, listed } from "./rolls.js";
import { bytesToHex, hexToBytes, sha256 } from "./vendor/noble.js";

/** @import { Epoch } from "./epochs.js" */
/** @import { Event, Log } from "./log.js" */

/**
 * Check every roll's key, epoch and faces, and every seed against its commitment.
 * @param {Log} log
 */
export function checkDice(log) {
  const checker = new DiceChecker(log);
  try {
    checker.run();
  } catch (error) {
    if (!(error instanceof BadEvent)) throw error;
    return failedAt(error.seq, log.entries[error.seq - 1].line, `Event ${error.seq} ${error.message}`);
  }
  return checker.result();
}

/** @type {(event: Event, holds: unknown, why: string) => asserts holds} */
const demand = (event, holds, why) => {
  if (!holds) throw new BadEvent(event.seq, why);
};

/** Follows the log's events in order, knowing the seeds that are revealed later. */
class DiceChecker {
  state = new DiceState();
  /** @type {Map<string, string>} By commitment. */
  seeds = new Map();
  /** @type {Set<string>} The commitments whose seeds have been revealed so far. */
  revealed = new Set();
  /** @type {Map<string, Event>} By the commitment whose seed stayed with the origin. */
  forks = new Map();
  /** @type {Map<string, number>} How many server rolls each commitment has that was never opened. */
  unchecked = new Map();
  /** @type {Set<number>} The seqs of rolls from a seed, carried or not. */
  serverRolls = new Set();
  /** @type {number[]} The seqs of rolls that amend one of those. */
  overruled = [];
  /** @type {Set<number>} The seqs of withheld rolls that were revealed. */
  shown = new Set();
  derived = 0;
  carried = 0;
  carriedUnseen = 0;

  /** @param {Log} log */
  constructor(log) {
    this.log = log;
    this.isFull = log.events.length === log.entries.length;
    for (const { type, seed } of log.events) {
      if (type === "seed_revealed" && /^([0-9a-f]{2})+$/.test(seed))
        this.seeds.set(bytesToHex(sha256(hexToBytes(seed))), seed);
    }
  }

  run() {
    const returnedTo = new Set(
      this.log.events.map(({ type, to, undo }) => (type === "undone" ? to : type === "redone" && undo - 1)),
    );
    for (const { seq, event } of this.log.entries.slice(1)) {
      if (event) {
        this.check(event);
        this.state.follow(event);
      }
      if (returnedTo.has(seq)) this.state.keep(seq);
    }
  }

  /**
   * The event at a seq, unless it is withheld or the log has none.
   * @param {number} seq
   */
  event(seq) {
    return this.log.entries[seq - 1]?.event;
  }

  /** @param {Event} event */
  check(event) {
    const { commitment } = this.state.epoch;
    switch (event.type) {
      case "seed_committed": {
        const mayCommit = !commitment || this.revealed.has(commitment) || this.event(event.seq - 1)?.type === "forked";
        return demand(event, mayCommit, "commits to a new seed without revealing the one before.");
      }
      case "seed_revealed":
        this.revealed.add(commitment);
        return demand(
          event,
          this.seeds.get(commitment) === event.seed,
          "reveals another seed than the one that was committed to.",
        );
      case "forked":
        return void this.forks.set(commitment, event);
      case "closed":
        return demand(
          event,
          this.event(event.seq + 1)?.type === "seed_revealed",
          "closes the combat without revealing its seed.",
        );
      case "undone":
        return demand(event, this.state.hasKept(event.to), `goes back to ${event.to}, which is not an earlier state.`);
      case "redone": {
        const stands = this.state.hasKept(event.undo - 1) && this.state.undos.some(({ seq }) => seq === event.undo);
        return demand(event, stands, `takes back ${event.undo}, which is not an undo that stands.`);
      }
      case "rolled":
      case "free_rolled":
        return this.checkRoll(event);
      case "roll_revealed":
        return this.checkReveal(event);
    }
  }

  /** @param {Event} roll */
  checkRoll(roll) {
    checkWorking(roll);
    if (isFree(roll)) this.checkFreeKey(roll);
    else this.checkKey(roll);
    if (roll.source === "server") this.checkServerRoll(roll);
    else if (roll.source === "carried" || typeof roll.origin === "number") this.checkOrigin(roll);
    else if (roll.type === "rolled" && this.seesAllOf(roll.combatant)) {
      demand(
        roll,
        this.state.play.asked.has(roll.key),
        "is said to be rolled at the table, but the table was not asked for it.",
      );
    }
  }

  /**
   * Whether none of this combatant's rolls in the phase can be among the withheld events.
   * @param {string} combatant
   */
  seesAllOf(combatant) {
    return this.isFull || this.state.play.declarers.has(combatant);
  }

  /** @param {Event} roll */
  checkKey(roll) {
    const { round, phase, locked, rolled, asked } = this.state.play;
    demand(roll, locked, "is rolled before the phase is locked.");
    const purpose = roll.secret ? `${roll.purpose}#secret` : roll.purpose;
    const stem = `${round}/${phase}/${roll.combatant}/${purpose}/${roll.against ?? ""}/`;
    const count = roll.key.slice(stem.length);
    demand(
      roll,
      roll.key === stem + count && /^[1-9]\d{0,8}$/.test(count),
      `has the key '${roll.key}', which is not that of this roll.`,
    );
    demand(roll, !rolled.has(roll.key), `repeats the roll of event ${rolled.get(roll.key)}.`);
    if (count !== "1" && roll.source === "server" && this.seesAllOf(roll.combatant)) {
      const before = stem + (count - 1);
      demand(
        roll,
        rolled.has(before) || asked.has(before),
        `has the key '${roll.key}', but '${before}' was never rolled.`,
      );
    }
  }

  /**
   * Whoever sees one roll of a series sees them all, so even a seat knows which key is next.
   * @param {Event} roll
   */
  checkFreeKey(roll) {
    const hasAudience = roll.audience?.length > 0;
    const secrecy = roll.type === "free_rolled" ? roll.secret : hasAudience && "own";
    demand(roll, Boolean(secrecy) === hasAudience, "has an audience that does not fit its secrecy.");
    const series = `${roll.combatant || `#${roll.actor}`}/#${roll.purpose ?? "free"}/${secrecy || "open"}`;
    const key = this.state.nextFreeKey(series);
    demand(
      roll,
      roll.key === key || this.keepsPastKey(roll, series),
      `has the key '${roll.key}', but the next for this roll is '${key}'.`,
    );
  }

  /**
   * Whether it repeats a roll made between an undo and its redo. That draws no dice.
   * @param {Event} roll
   * @param {string} series
   */
  keepsPastKey(roll, series) {
    if (roll.type !== "free_rolled" || roll.source === "server" || !(roll.origin < roll.seq)) return false;
    const origin = this.event(roll.origin);
    return origin?.type === "free_rolled" && origin.key === roll.key && this.state.isPast(roll.key, series);
  }

  /**
   * Check that this is the roll that was logged and, if that one is withheld, its faces too.
   * @param {Event} reveal
   */
  checkReveal(reveal) {
    const roll = reveal.event;
    const logged = reveal.roll === roll.seq && roll.seq < reveal.seq && this.log.entries[roll.seq - 1];
    demand(reveal, logged && logged.digest === digestOf(roll), `reveals another roll than event ${reveal.roll}.`);
    if (this.event(roll.seq) || this.shown.has(roll.seq)) return;
    this.shown.add(roll.seq);
    checkWorking(roll);
    if (roll.source !== "server") return;
    const epoch = this.state.epochs.get(roll.epoch);
    demand(roll, epoch && epoch.seq <= roll.seq, `is rolled in epoch ${roll.epoch}, which had not begun.`);
    this.checkFaces(roll, epoch);
  }

  /** @param {Event} roll */
  checkServerRoll(roll) {
    const epoch = this.state.epochFor(roll);
    demand(roll, epoch.commitment, "is rolled before any seed was committed to.");
    demand(
      roll,
      roll.epoch === epoch.seq,
      `is rolled in epoch ${roll.epoch}; its ${isFree(roll) ? "key" : "phase"} is bound to ${epoch.seq}.`,
    );
    demand(roll, !this.revealed.has(epoch.commitment), "is rolled with a seed that had been revealed already.");
    this.checkFaces(roll, epoch);
    this.serverRolls.add(roll.seq);
  }

  /** @param {Event} roll @param {Epoch} epoch */
  checkFaces(roll, { commitment, mix }) {
    const seed = this.seeds.get(commitment);
    if (!seed) return void this.unchecked.set(commitment, (this.unchecked.get(commitment) ?? 0) + 1);
    const [shown, given] = [listed(roll.faces), listed(derive(seed, mix, roll.key, roll.dice))];
    demand(roll, shown === given, `shows ${shown}, but the seed gives ${given}.`);
    this.derived += 1;
  }

  /** @param {Event} roll */
  checkOrigin(roll) {
    const replaces = `takes the place of event ${roll.origin}`;
    demand(roll, this.state.voiding(roll.origin), `${replaces}, which no undo has voided.`);
    const origin = this.event(roll.origin);
    if (!origin) return void (this.carriedUnseen += 1);
    const mayThrowOtherDice = roll.source === "table" && typeof roll.expression === "string";
    const isSameKey = ["rolled", "free_rolled"].includes(origin.type) && origin.key === roll.key;
    demand(
      roll,
      isSameKey && (mayThrowOtherDice || listed(origin.dice) === listed(roll.dice)),
      `${replaces}, which is not the same roll.`,
    );
    if (roll.source === "carried") {
      const [shown, was] = [listed(roll.faces), listed(origin.faces)];
      demand(roll, shown === was, `shows ${shown}, but event ${origin.seq}, from which it is carried, shows ${was}.`);
      this.carried += 1;
      if (this.serverRolls.has(origin.seq)) this.serverRolls.add(roll.seq);
    } else if (this.serverRolls.has(origin.seq)) this.overruled.push(roll.seq);
  }

  result() {
    const limits = [...this.unchecked].map(([commitment, rolls]) =>
      this.whyUnchecked(commitment, counted(rolls, "roll")),
    );
    if (this.carriedUnseen) limits.push(`Taken over from withheld events: ${counted(this.carriedUnseen, "roll")}.`);
    for (const seq of this.overruled) limits.push(`Event ${seq} replaces the server's faces by hand.`);
    const status = limits.length > 0 ? "partial" : "passed";
    if (!this.isFull)
      limits.push("Secret rolls and a hidden combatant's, if there are any, are among the withheld events.");
    const total = [...this.unchecked.values()].reduce((sum, rolls) => sum + rolls, this.derived);
    const carried = this.carried ? ` Carried over an undo unchanged: ${figure(this.carried)}.` : "";
    return verdict(
      status,
      `Server rolls that follow from a committed seed: ${figure(this.derived)} of ${figure(total)}.${carried}`,
      limits,
    );
  }

  /** @param {string} commitment @param {string} rolls */
  whyUnchecked(commitment, rolls) {
    const origin = this.forks.get(commitment)?.origin;
    if (!origin) return `Not checkable yet: ${rolls} under a seed that has not been revealed.`;
    const advice = `Verify the export of ${origin.combat} with the receipt ${origin.receipt}.`;
    return `Not checkable here: ${rolls} from before the fork. ${advice}`;
  }
}
