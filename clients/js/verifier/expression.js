// Works out a recorded expression from its faces, as "For verifiers" in docs/dice.md specifies.

const MAX_THROWN = 1000;
const MAX_SHOWN = 30; // dice of one term in a breakdown
const MAX_LENGTH = 2000; // above the language's own limit, and low enough for the stack

const CONDITION = String.raw`(?:[<>]=?|=)-?\d+`;
const DICE = new RegExp(
  String.raw`(?<count>\d+)d(?<die>\d+|F)(?:(?<rerolls>ro|rr)(?<reroll>${CONDITION}|-?\d+))?` +
    String.raw`(?:!(?<explode>${CONDITION}|))?(?:min(?<min>-?\d+))?(?:max(?<max>-?\d+))?` +
    String.raw`(?<selections>(?:[kd][hl]\d+)*)(?:cs(?<success>${CONDITION}))?`,
  "y",
);

/** @typedef {{ value: number, text: string }} Part A part's total, and its share of the breakdown. */
/** @typedef {{ natural: number, places: number[], rerolled: boolean, exploded: boolean, dropped?: boolean }} Die */

/** The faces are not a roll of the expression. */
export class NotItsRoll extends Error {}

/** @type {Record<string, (left: number, right: number) => number>} */
const ARITHMETIC = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => (right === 0 ? NaN : Math.floor(left / right)),
};

/**
 * Whether a value meets a condition such as `>=7`, or a bare `7`.
 * @param {number} value
 * @param {string} condition
 */
function meets(value, condition) {
  const number = Number(condition.replace(/^[<>=]+/, ""));
  if (value === number) return !/^[<>][^=]/.test(condition);
  return condition[0] === (value < number ? "<" : ">");
}

/**
 * The dice that are thrown for a die, its highest natural value, and the one that their faces make.
 * @param {string} die
 * @returns {{ sides: number[], top: number, natural: (faces: number[]) => number }}
 */
function kindOf(die) {
  if (die === "F") return { sides: [3], top: 1, natural: ([face]) => face - 2 };
  if (die === "66") return { sides: [6, 6], top: 66, natural: ([tens, units]) => 10 * tens + units };
  return { sides: [Number(die)], top: Number(die), natural: ([face]) => face };
}

/**
 * Mark the dice that a keep or drop, such as `kh3`, takes out.
 * @param {Die[]} thrown
 * @param {string} selection
 */
function select(thrown, selection) {
  const pool = thrown.filter((die) => !die.rerolled && !die.dropped).reverse();
  const named = Math.min(Number(selection.slice(2)), pool.length);
  const direction = /^(kh|dl)/.test(selection) ? 1 : -1;
  pool.sort((one, other) => direction * (one.natural - other.natural));
  for (const die of pool.slice(0, selection[0] === "k" ? pool.length - named : named)) die.dropped = true;
}

/** Reads an expression from left to right, drawing the recorded dice as it meets each term. */
class Working {
  at = 0;
  drawn = 0;
  /** @type {number[]} */
  dropped = [];

  /** @param {string} expression @param {number[]} dice @param {number[]} faces */
  constructor(expression, dice, faces) {
    this.expression = expression;
    this.dice = dice;
    this.faces = faces;
    const terms = [...expression.replace(/\[[^\]]*\]/g, " ").matchAll(new RegExp(DICE, "g"))];
    this.spare = terms.reduce((spare, [, count, die]) => spare - Number(count) * kindOf(die).sides.length, MAX_THROWN);
  }

  /** @param {RegExp} sticky */
  take(sticky) {
    sticky.lastIndex = this.at;
    const found = sticky.exec(this.expression);
    this.at += found?.[0].length ?? 0;
    return found;
  }

  /** @returns {Part} */
  sum() {
    return this.operations(/[+-]/y, () => this.operations(/[*/]/y, () => this.term()));
  }

  /** @param {RegExp} symbols @param {() => Part} operand */
  operations(symbols, operand) {
    let left = operand();
    for (let symbol; (symbol = this.take(symbols)?.[0]);) {
      const right = operand();
      left = { value: ARITHMETIC[symbol](left.value, right.value), text: `${left.text} ${symbol} ${right.text}` };
    }
    return left;
  }

  term() {
    const sign = this.take(/-/y)?.[0] ?? "";
    const { value, text } = this.atom();
    const label = this.take(/\[[^[\]]*\]/y)?.[0];
    return { value: sign ? -value : value, text: `${sign}${text}${label ? ` ${label}` : ""}` };
  }

  /** @returns {Part} */
  atom() {
    const dice = this.take(DICE);
    if (dice?.groups) return this.diceTerm(dice[0], dice.groups);
    const number = this.take(/\d+/y)?.[0];
    if (number) return { value: Number(number), text: number };
    const inner = this.take(/\(/y) && this.sum();
    if (!inner || !this.take(/\)/y)) throw new NotItsRoll("It is not in canonical form.");
    return { value: inner.value, text: `(${inner.text})` };
  }

  /** @param {string} written @param {Record<string, string>} term */
  diceTerm(written, term) {
    const thrown = this.throwAll(term);
    for (const selection of term.selections.match(/..\d+/g) ?? []) select(thrown, selection);
    let total = 0;
    const shown = thrown.map(({ natural, places, rerolled, exploded, dropped }) => {
      const face = `${natural}${exploded ? "!" : ""}`;
      if (rerolled || dropped) {
        this.dropped.push(...places);
        return `${face} ${rerolled ? "rerolled" : "dropped"}`;
      }
      const value = Math.min(Math.max(natural, Number(term.min ?? -Infinity)), Number(term.max ?? Infinity));
      const counts = term.success !== undefined && meets(value, term.success);
      total += term.success === undefined ? value : Number(counts);
      return `${face}${value === natural ? "" : ` as ${value}`}${counts ? " counted" : ""}`;
    });
    if (shown.length > MAX_SHOWN) shown.splice(MAX_SHOWN, Infinity, `and ${shown.length - MAX_SHOWN} more`);
    return { value: total, text: `${written} (${shown.join(", ") || "no dice"})` };
  }

  /** @param {Record<string, string>} term @returns {Die[]} */
  throwAll({ count, die, rerolls, reroll, explode }) {
    if (this.spare < 0) throw new NotItsRoll("It has too many dice.");
    const { sides, top, natural: naturalOf } = kindOf(die);
    const queue = Array(Number(count)).fill(rerolls !== undefined); // whether each die may be rerolled
    const thrown = [];
    for (const mayReroll of queue) {
      const places = sides.map((wanted) => this.draw(wanted));
      const natural = naturalOf(places.map((place) => this.faces[place]));
      const hasRoom = sides.length <= this.spare;
      const rerolled = hasRoom && mayReroll && meets(natural, reroll);
      const exploded = hasRoom && !rerolled && explode !== undefined && meets(natural, explode || String(top));
      if (rerolled || exploded) {
        this.spare -= sides.length;
        queue.push(exploded ? rerolls !== undefined : rerolls === "rr");
      }
      thrown.push({ natural, places, rerolled, exploded });
    }
    return thrown;
  }

  /**
   * The place of the next recorded die, which must have these sides.
   * @param {number} sides
   */
  draw(sides) {
    if (this.dice[this.drawn] !== sides) throw new NotItsRoll("It throws other dice.");
    return this.drawn++;
  }
}

/**
 * The `total`, `breakdown` and `dropped` that a roll of this expression must have.
 * @param {string} expression @param {number[]} dice @param {number[]} faces
 */
export function workOut(expression, dice, faces) {
  if (expression.length > MAX_LENGTH) throw new NotItsRoll("It is too long.");
  const working = new Working(expression, dice, faces);
  const { value: total, text } = working.sum();
  if (working.at < expression.length) throw new NotItsRoll("It is not in canonical form.");
  if (working.drawn < dice.length) throw new NotItsRoll("It throws fewer dice.");
  if (!Number.isSafeInteger(total)) throw new NotItsRoll("It has no total.");
  return { total, breakdown: text === String(total) ? text : `${text} = ${total}`, dropped: working.dropped };
}
