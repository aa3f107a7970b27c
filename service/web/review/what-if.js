// What if something had been otherwise? The recorded round and the supposed one, side by side.

import { Draft } from "../play/draft.js";
import { picker } from "../play/picker.js";
import { roster } from "../play/roster.js";
import { momentOf } from "../play/view.js";
import { optionsEditor, sheetEditor } from "../setup/sheet.js";
import { nameAmong } from "../table.js";
import { fill, h, hint } from "../ui/dom.js";
import { dialog, field, form, select, submit, text } from "../ui/forms.js";
import { latest } from "../ui/regions.js";
import { words } from "../ui/words.js";
import { otherFaces, tellIfStopped } from "./amending.js";
import { rulingRoute } from "./disputes.js";
import { telling } from "./story.js";

/** @import { Table } from "../table.js" */
/** @import { Round, Schemas, State } from "../types.js" */
/** @typedef {{ element: HTMLElement, read: () => object }} Change */

/**
 * Each way in which things could have been otherwise: its controls, and the fields that it adds to the request.
 *
 * @type {Record<string, (table: Table, round: Round, start: State) => Change>}
 */
const CHANGES = {
  "The dice had fallen otherwise"(table, { phases }) {
    const rolls = new Map(
      phases.flatMap(({ contests }) => contests.flatMap(({ rolls }) => rolls)).map((roll) => [roll.seq, roll]),
    );
    if (!rolls.size) return { element: hint("No contest has been rolled in this round."), read: () => ({}) };
    const { element, read } = otherFaces(table, [...rolls.values()]);
    return { element, read: () => ({ faces: [read()] }) };
  },

  "Someone had declared otherwise": otherDeclaration,

  "A sheet had been different"(table, _, { combatants }) {
    const [who, holder] = [select(combatants.map(({ id }) => [id, nameAmong(combatants, id)])), h("div")];
    /** @type {ReturnType<typeof sheetEditor>} */
    let editor;
    const choose = () =>
      fill(holder, (editor = sheetEditor(table.ruleset, combatants[who.selectedIndex].sheet ?? {})).element);
    who.oninput = choose;
    choose();
    const element = h("div", { class: "stack" }, field("Fighter", who), holder);
    return { element, read: () => ({ sheets: [{ combatant: who.value, sheet: editor.changes() }] }) };
  },

  "We had played by other options"(table, _, { options }) {
    const { element, changes } = optionsEditor(table.ruleset, options);
    return { element, read: () => ({ options: changes() }) };
  },
};

/**
 * The picker of live play, given the prompt that was open back then.
 *
 * @param {Table} table
 * @param {Round} round
 */
function otherDeclaration(table, { round, phases }) {
  const slots = phases.flatMap(({ phase, before }) =>
    (before?.waiting_for ?? []).map((combatant) => ({ phase, combatant })),
  );
  const menu = select(
    slots.map(({ phase, combatant }, index) => [String(index), `Phase ${phase}: ${table.nameOf(combatant)}`]),
  );
  const holder = h("div");
  /** @type {Draft | undefined} */
  let draft;
  const choose = latest(async () => {
    const { phase, combatant } = slots[menu.selectedIndex];
    const { prompts } = await table.combat.stateAt({ round, phase });
    const prompt = prompts.find((it) => it.combatant === combatant);
    draft = prompt?.kind === "declare" ? new Draft(prompt) : undefined;
    fill(holder, draft ? picker(table, draft).element : hint("Nothing was asked of this fighter then."));
  });
  menu.oninput = choose;
  if (slots.length) choose();
  const read = () => ({ declarations: draft ? [{ ...slots[menu.selectedIndex], maneuvers: draft.maneuvers }] : [] });
  return { element: h("div", { class: "stack" }, field("Declaration", menu), holder), read };
}

/**
 * @param {Table} table
 * @param {number} number
 * @param {string} [dispute] the one that applying it settles
 */
export async function openWhatIf(table, number, dispute) {
  const [round, start] = await Promise.all([
    table.combat.request("GET", `rounds/${number}`),
    table.combat.stateAt({ round: number }),
  ]);
  const kind = select(Object.keys(CHANGES));
  const through = select([
    ["present", "Up to the present"],
    ["round", "To the end of the round"],
  ]);
  const [holder, result] = [h("div"), h("div", { class: "stack", "aria-live": "polite" })];
  /** @type {Change} */
  let change;
  const choose = () => fill(holder, (change = CHANGES[kind.value](table, round, start)).element);
  kind.oninput = choose;
  choose();

  async function compare() {
    const asked = structuredClone({ round: number, through: through.value, ...change.read() });
    /** @type {Schemas["Comparison"]} */
    const compared = await table.combat.request("POST", "what-if", { body: asked });
    const applying =
      table.rules && !compared.same && applyForm(table, { ...asked, seq: compared.seq }, dispute, () => shown.close());
    fill(
      result,
      verdict(table, compared),
      applying,
      h(
        "div",
        { class: "halves" },
        outcome(table, "As it happened", compared.recorded),
        outcome(table, "What if", compared.what_if),
      ),
    );
    result.scrollIntoView({ block: "start" });
  }

  const asking = form(
    compare,
    { class: "stack", oninput: () => fill(result) },
    h("div", { class: "fields" }, field("Suppose that", kind), field("Play it again", through)),
    holder,
    h("div", { class: "actions" }, submit("Compare"), hint("Nothing changes until you apply it.")),
  );
  const shown = dialog(`What if, from round ${number}`, h("div", { class: "stack wide" }, asking, result));
}

/**
 * @param {Table} table
 * @param {Schemas["Comparison"]} compared
 */
function verdict(table, { same, first_difference: parting, shifts, stopped, throwaway }) {
  const shifted = shifts.map(({ combatant, hp_recorded, hp_what_if, temp_hp, gained, lost, ...shift }) => {
    const name = table.nameOf(combatant);
    const conditions = [...gained.map(words), ...lost.map((it) => `not ${words(it)}`)];
    const hp = hp_what_if === hp_recorded ? [] : [`${hp_what_if} HP in place of ${hp_recorded}`];
    if (temp_hp) hp.push(`${Math.abs(temp_hp)} ${temp_hp > 0 ? "more" : "fewer"} temporary HP`);
    const counters = Object.entries(shift.counters ?? {}).map(([it, n]) => `${Math.abs(n)} ${n > 0 ? "more" : "fewer"} ${it}`);
    const effects = [
      ...(shift.effects_gained ?? []).map((it) => `with “${it}”`),
      ...(shift.effects_lost ?? []).map((it) => `without “${it}”`),
    ];
    const all = [...hp, ...conditions, ...counters, ...effects];
    return h("p", {}, h("strong", {}, name), `: ${all.join(", ") || "otherwise bruised"}`);
  });
  return h(
    "div",
    { class: "entry" },
    h(
      "h3",
      {},
      same
        ? "It makes no difference"
        : parting
          ? `They part in round ${parting.round}, phase ${parting.phase}`
          : "It ends otherwise",
    ),
    shifted,
    stopped && hint(`Both stop in round ${stopped.round}, phase ${stopped.phase}. ${stopped.detail}`),
    throwaway.length > 0 && hint("It needed rolls that were never made. Those dice are made up, and foretell nothing."),
  );
}

/**
 * @param {Table} table
 * @param {string} name
 * @param {Schemas["Comparison"]["recorded"]} played
 */
function outcome(table, name, played) {
  return h(
    "section",
    { class: "stack", "aria-label": name },
    h("div", { class: "spread" }, h("h3", {}, name), h("small", {}, momentOf(played))),
    h("div", { class: "roster across" }, roster(table, played.combatants)),
    telling(table, played, { brief: true, supposed: true }),
  );
}

/**
 * @param {Table} table
 * @param {{ round: number, through: string, seq: number }} asked
 * @param {string | undefined} dispute
 * @param {() => void} done
 */
function applyForm(table, asked, dispute, done) {
  const how = select([
    ["replay", "Undo, and play it again so"],
    ["difference", "Correct the fighters by the difference"],
  ]);
  // Playing one round again would void those after it.
  if (asked.through === "round" && asked.round < table.state.round) how.remove(0);
  const reason = text({ maxlength: 2000 });
  async function apply() {
    const what_if = { ...asked, apply: how.value, reason: reason.value };
    const ruling = { verdict: "corrected", note: reason.value, what_if };
    tellIfStopped(
      await (dispute ? table.combat.command(rulingRoute(dispute), ruling) : table.combat.command("what-if", what_if)),
    );
    done();
  }
  return form(
    apply,
    { class: "fields" },
    field("Make it so", how),
    field("Reason", reason),
    submit(dispute ? "Apply and rule" : "Apply"),
  );
}
