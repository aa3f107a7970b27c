// Raising a dispute, and ruling on one.

import { correction } from "../play/fighter.js";
import { undoDice } from "../play/ruling.js";
import { badge, button, fill, h, hint } from "../ui/dom.js";
import { ask, field, select, text } from "../ui/forms.js";
import { notify } from "../ui/notices.js";
import { title } from "../ui/words.js";

/** @import { Table } from "../table.js" */
/** @import { Dispute } from "../types.js" */

/**
 * @param {Table} table
 * @param {{ round: number } | { contest: string }} subject
 */
export function askToDispute(table, subject) {
  const note = h("textarea", { required: true, maxlength: 2000, rows: 3 });
  async function send() {
    await table.combat.command("disputes", { ...subject, note: note.value });
    notify("The game master has been asked to rule.");
  }
  const heading = "round" in subject ? `Dispute round ${subject.round}` : `Dispute contest #${subject.contest}`;
  ask(
    heading,
    "Raise the dispute",
    send,
    field("What is wrong?", note, "The whole table sees it. Play goes on meanwhile."),
  );
}

/**
 * @param {Table} table
 * @param {Dispute} dispute
 * @param {() => void} suppose opens a what-if that can settle it
 */
export function disputeCard(table, dispute, suppose) {
  const { by_name, round, contest, note, ruling } = dispute;
  const subject = h(
    "a",
    { href: table.link({ round, contest: contest ?? undefined }) },
    contest ? `contest #${contest}` : `round ${round}`,
  );
  const tools = [
    button("Rule on it", () => askToRule(table, dispute), { class: "primary" }),
    button("Try a what-if", suppose),
  ];
  return h(
    "article",
    { class: ["dispute", ruling ? "good" : "warn"], "aria-label": `Dispute by ${by_name}` },
    h(
      "div",
      { class: "spread" },
      h("p", {}, h("strong", {}, by_name), " disputes ", subject),
      badge(ruling ? title(ruling.verdict) : "Open", ruling ? "good" : "warn"),
    ),
    h("q", {}, note),
    ruling?.note && h("p", {}, h("small", {}, "Ruling: "), ruling.note),
    ruling?.followed.map(({ text }) => hint(text)),
    !ruling && table.rules && h("div", { class: "actions" }, tools),
  );
}

/**
 * @param {Table} table
 * @param {Dispute} dispute
 */
function askToRule(table, { id, round, contest, note: complaint }) {
  const back = contest ? "the start of the contest's phase" : `the start of round ${round}`;
  const verdict = select([
    ["stands", "It stands"],
    ["corrected", "Correct a fighter"],
    ["undone", `Undo to ${back}`],
  ]);
  const who = select(table.cast);
  const [note, dice] = [text({ maxlength: 2000 }), undoDice()];
  const [whoField, diceField, remedy] = [field("Fighter", who), field("Dice", dice), h("div", { class: "stack" })];
  /** @type {() => object} */
  let readRemedy = () => ({});

  function drawRemedy() {
    const fighter = table.fighter(who.value);
    if (verdict.value === "corrected" && fighter) {
      const { element, read } = correction(table, fighter);
      fill(remedy, whoField, element);
      readRemedy = () => ({ changes: [read()] });
    } else {
      fill(remedy, verdict.value === "undone" && diceField);
      readRemedy = () => (verdict.value === "undone" ? { undo: { dice: dice.value } } : {});
    }
  }

  verdict.oninput = who.oninput = drawRemedy;
  const send = () =>
    table.combat.command(rulingRoute(id), { verdict: verdict.value, note: note.value, ...readRemedy() });
  ask(
    "Rule on the dispute",
    "Rule",
    send,
    h("q", {}, complaint),
    field("Verdict", verdict),
    remedy,
    field("Note", note, "Optional. Players see it."),
  );
}

/** @param {string} dispute */
export const rulingRoute = (dispute) => `disputes/${encodeURIComponent(dispute)}/ruling`;
