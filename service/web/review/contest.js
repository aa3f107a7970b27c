// A contest as a card: both sides' dice and modifiers, the rule that decided, and what came of it.

import { badge, button, h } from "../ui/dom.js";
import { copy, reporting } from "../ui/notices.js";
import { percent, signed, title, words } from "../ui/words.js";
import { askToAmend, mayAmend } from "./amending.js";
import { askToDispute } from "./disputes.js";
import { cite } from "./rules.js";

/** @import { Table } from "../table.js" */
/** @import { Contest, Schemas } from "../types.js" */

/** @type {Record<string, string>} */
const TONES = { critical: "accent", win: "good", success: "good", partial_win: "warn", fumble: "bad" };
/** @type {Record<string, string>} */
const SOURCES = { table: "rolled at the table", throwaway: "made up for this what-if" };

/**
 * A `supposed` contest is a what-if's: it is in no log, so it has no link and cannot be disputed.
 *
 * @param {Table} table
 * @param {Contest} contest
 * @param {{ brief?: boolean, supposed?: boolean }} [how]
 */
export function contestCard(table, contest, { brief = false, supposed = false } = {}) {
  const { attacker_name, defender_name, marks, rolls, damage, outcome, voided } = contest;
  const heading = `${attacker_name} → ${defender_name}`;
  const what = [words(contest.kind), contest.weapon && words(contest.weapon)].filter(Boolean).join(", ");
  const others = rolls.filter((roll) => !isShown(contest, roll));
  const told = contest.consequences.filter(({ type }) => type !== "hurt" && type !== "health_set");
  return h(
    "article",
    {
      class: ["contest", voided && "voided"],
      "data-contest": !supposed && contest.id,
      "aria-label": heading,
      tabindex: -1,
    },
    h(
      "div",
      { class: "spread" },
      h("span", {}, h("h3", {}, heading), " ", h("small", {}, what)),
      badge(title(outcome), TONES[outcome]),
    ),
    h(
      "div",
      { class: "marks" },
      marks.map((it) => mark(table, contest, it)),
    ),
    damage.map((it) => blow(table, it)),
    !brief && h("p", { class: "explanation" }, contest.explanation),
    told.length > 0 && h("p", { class: "hint" }, told.map(({ text }) => text).join(" ")),
    !brief &&
      others.length > 0 &&
      h(
        "ul",
        { class: "other-rolls" },
        others.map((roll) => otherRoll(table, roll)),
      ),
    !brief && odds(contest),
    h(
      "footer",
      { class: "spread" },
      h("small", {}, `${title(contest.rule.title)} `, cite(table, contest.rule.id)),
      !supposed && h("div", {}, tools(table, contest)),
    ),
  );
}

/**
 * Whether a mark or a blow already shows all there is to say of a roll.
 *
 * @param {Contest} contest
 * @param {Schemas["AuditedRoll"]} roll
 */
function isShown({ marks, damage }, { seq, combatant, faces, effective, source }) {
  const dealt = damage.some((blow) => blow.by === combatant && blow.faces.join() === faces.join());
  return marks.some(({ roll }) => roll === seq) || (dealt && effective === null && source === "server");
}

/** @param {readonly number[]} faces */
const dice = (faces) =>
  h(
    "span",
    { class: "dice" },
    faces.map((face) => h("span", { class: "die" }, face)),
  );

/**
 * @param {Table} table
 * @param {Contest} contest
 * @param {Schemas["AuditedMark"]} side
 */
function mark(table, contest, side) {
  const roll = contest.rolls.find(({ seq }) => seq === side.roll);
  const sum = [
    roll?.breakdown && !side.base
      ? h("li", {}, h("span", {}, roll.breakdown))
      : h("li", {}, h("span", {}, words(side.skill ?? "base")), h("b", {}, side.base)),
    ...side.modifiers.map((it) => term(table, it)),
    side.modifiers.length > 0 &&
      !roll?.breakdown &&
      h("li", { class: "sum" }, h("span", {}, "effective"), h("b", {}, side.effective)),
  ];
  const value =
    side.faces.length !== 1 || side.faces[0] !== side.value
      ? h("b", { class: "value", title: "What was compared" }, side.value)
      : null;
  return h(
    "div",
    {
      class: ["mark", contest.winner === side.combatant && "won"],
      "--hue": table.hueOf(table.fighter(side.combatant)?.side),
    },
    h("p", {}, h("strong", {}, side.name), " ", h("small", {}, words(side.purpose))),
    h(
      "div",
      { class: "row" },
      side.faces.length > 0 && dice(side.faces),
      value,
      side.grade && badge(side.grade, TONES[side.grade]),
    ),
    h("ul", { class: "terms" }, sum),
    roll && provenance(roll),
  );
}

/**
 * @param {Table} table
 * @param {Schemas["Term"]} modifier
 */
function term(table, { title, rule, value, by_name, before_house_rule: before }) {
  const note = before != null && `, house rule in place of ${signed(before)}`;
  return h(
    "li",
    {},
    h("span", {}, title, note, by_name && `, says ${by_name}`, " ", cite(table, rule)),
    h("b", {}, signed(value)),
  );
}

/** @param {Schemas["AuditedRoll"]} roll */
function provenance({ source, amends }) {
  const notes = [SOURCES[source], amends && `amended from ${amends.faces.join(", ")}`].filter(Boolean);
  return notes.length > 0 && h("small", {}, notes.join("; "));
}

/**
 * @param {Table} table
 * @param {Schemas["Damage"]} damage
 */
function blow(table, { name, amount, part, faces, rolled, terms, hp_before, hp_after }) {
  const taken = `${name} takes ${amount || "no"} damage${part ? ` to the ${words(part)}` : ""}`;
  return h(
    "div",
    { class: ["blow", amount > 0 && "bad"] },
    h(
      "p",
      { class: "spread" },
      h("strong", {}, taken),
      hp_after !== null && h("small", {}, `${hp_before} → ${hp_after} HP`),
    ),
    h(
      "ul",
      { class: "terms" },
      h("li", {}, faces.length ? dice(faces) : h("span", {}, "damage"), h("b", {}, rolled)),
      terms.map((it) => term(table, it)),
    ),
  );
}

/**
 * @param {Table} table
 * @param {Schemas["AuditedRoll"]} roll
 */
function otherRoll(table, roll) {
  const at = roll.effective === null ? "" : ` at ${roll.effective}`;
  const modifiers = roll.modifiers.map(({ value, rule }) => h("small", {}, `${signed(value)} `, cite(table, rule)));
  return h(
    "li",
    { class: "row" },
    h("small", {}, `${roll.name}, ${words(roll.purpose)}${at}`),
    modifiers,
    dice(roll.faces),
    provenance(roll),
  );
}

/** @param {Contest} contest */
function odds({ odds }) {
  const chances = Object.entries(odds ?? {}).flatMap(([outcome, fraction]) => {
    const [above, below = 1] = fraction.split("/").map(Number);
    return above ? `${words(outcome)} ${percent(above / below)}` : [];
  });
  return chances.length > 0 && h("p", { class: "hint" }, `The odds were: ${chances.join(", ")}.`);
}

/**
 * @param {Table} table
 * @param {Contest} contest
 */
function tools(table, contest) {
  const { id, round, voided, rolls } = contest;
  const href = table.link({ round, contest: id });
  const amendable = voided ? [] : rolls.filter((roll) => mayAmend(table, roll));
  return [
    amendable.length > 0 && button("Amend", () => askToAmend(table, amendable), { class: "quiet" }),
    table.isOpen && !voided && button("Dispute", () => askToDispute(table, { contest: id }), { class: "quiet" }),
    button(
      "Copy link",
      reporting(() => copy(new URL(href, location.href).href)),
      { class: "quiet" },
    ),
    h("a", { class: "button quiet", href, "aria-label": `Contest ${id}` }, `#${id}`),
  ];
}
