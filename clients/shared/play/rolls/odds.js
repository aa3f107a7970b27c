// The odds of the dice that are being typed.

import { useLoad } from "../../ui/load.js";
import { percent } from "../../ui/words.js";
import { html } from "../../vendor/preact.js";

/** @import { Clashlog } from "../../../clashlog.js" */
/** @import { Schemas } from "../../types.js" */

const TYPING_PAUSE_MS = 250;

/**
 * It says nothing of dice that cannot be read: they may be half typed, and rolling them says what is wrong.
 *
 * @param {{ client: Clashlog, sheet?: object | null, expression: string, needs: string, succeeds: string }} props
 */
export function DiceOdds({ client, sheet, expression, needs, succeeds }) {
  const { data } = useLoad(
    async (signal) => {
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
      signal.throwIfAborted();
      const typed = [expression, needs].map((text) =>
        text.trim() ? client.diceOdds(text, valuesOn(sheet ?? {})) : null,
      );
      return Promise.all(typed);
    },
    [expression, needs, JSON.stringify(sheet)],
  );
  const [roll, needed] = data ?? [];
  const span = roll && `${roll.min ?? "Anything"} ${roll.max === null ? "or more" : `to ${roll.max}`}`;
  const range = roll && `${span}, ${Number(roll.mean.toFixed(1))} on average`;
  const success =
    roll && needed && ` · ${percent(chanceOfSuccess(roll, needed, succeeds))} to succeed, before any modifiers`;
  return html`<p class="hint dice-odds" role="status">${range}${success}</p>`;
}

/**
 * The numbers that `@` names may stand for. A game may let a table's entries, such as stats, go by their bare names.
 *
 * @param {object} sheet
 */
function valuesOn(sheet) {
  const tables = Object.values(sheet).filter((it) => it && typeof it === "object" && !Array.isArray(it));
  return Object.assign({}, ...tables, sheet);
}

/** @type {(roll: Schemas["DiceOdds"], needed: Schemas["DiceOdds"], succeeds: string) => number} */
function chanceOfSuccess(roll, needed, succeeds) {
  const sign = succeeds === "at_most" ? -1 : 1;
  const [totals, marks] = [roll, needed].map(({ outcomes }) => outcomes.toSorted((a, b) => sign * (a.total - b.total)));
  let [chance, beaten, next] = [0, 0, 0];
  for (const { total, value } of totals) {
    while (next < marks.length && sign * (total - marks[next].total) >= 0) beaten += marks[next++].value;
    chance += value * beaten;
  }
  return chance;
}
