// A phase as it was played: a sentence for each thing that happened, and a card for each contest.

import { button, h } from "../ui/dom.js";
import { reporting } from "../ui/notices.js";
import { amendRollAt } from "./amending.js";
import { contestCard } from "./contest.js";

/** @import { Table } from "../table.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Line, Phase } from "../types.js" */

/**
 * @param {Table} table
 * @param {Phase} phase
 * @param {{ brief?: boolean, tools?: Child }} [how]
 */
export function story(table, phase, { brief = false, tools } = {}) {
  const name = phase.round ? `Round ${phase.round} · Phase ${phase.phase}` : "Set-up";
  return h(
    "section",
    { class: "phase", "aria-label": name },
    h("div", { class: "spread" }, h("h2", { class: "eyebrow" }, name), tools),
    telling(table, phase, { brief }),
  );
}

/**
 * @param {Table} table
 * @param {Pick<Phase, "lines" | "contests">} told
 * @param {{ brief?: boolean, supposed?: boolean }} how
 */
export function telling(table, { lines, contests }, how) {
  const cards = new Map(contests.map((contest) => [contest.seq, contest]));
  const onCards = new Set(
    contests.flatMap(({ rolls, consequences }) => [...rolls, ...consequences].map(({ seq }) => seq)),
  );
  const items = lines.map((line) => {
    const card = cards.get(line.seq);
    if (card) return h("li", { "data-seq": line.seq }, contestCard(table, card, how));
    // A free roll's sentence has its label and expression, which a card lacks.
    if (onCards.has(line.seq) && line.type !== "free_rolled") return null;
    const amend =
      !how.supposed &&
      amendable(table, line) &&
      button(
        "Amend",
        reporting(() => amendRollAt(table, line.seq)),
        { class: "quiet" },
      );
    return h("li", { class: ["line", line.type, line.voided && "voided"], "data-seq": line.seq }, line.text, amend);
  });
  return h("ol", { class: "telling" }, items);
}

/**
 * @param {Table} table
 * @param {Line} line
 */
function amendable({ state, isGm, isOpen }, { type, voided }) {
  const byHand = state.combatants.some(({ yours, dice }) => yours && dice === "table");
  return type === "rolled" && !voided && isOpen && byHand && (isGm || state.locked);
}
