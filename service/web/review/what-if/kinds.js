// The ways in which a round could have been otherwise. Each has its subjects, its controls and its part of the request.

import { namesOf } from "../../../shared/model/table.js";
import { ManeuverEditor } from "../../../shared/play/maneuvers.js";
import { NumberField } from "../../../shared/ui/fields.js";
import { Loaded, useLoad } from "../../../shared/ui/load.js";
import { signed } from "../../../shared/ui/words.js";
import { html } from "../../../shared/vendor/preact.js";
import { OptionsEditor } from "../../setup/options.js";
import { changesIn, draftOf } from "../../sheet/draft.js";
import { SheetEditor } from "../../sheet/editor.js";
import { OtherFaces, differ, rollName } from "../faces.js";
import { rollsOf } from "../reading.js";

/** @import { Table } from "../../../shared/model/table.js" */
/** @import { Contest, Line, Maneuver, Phase, State } from "../../../shared/types.js" */
/** @import { Children } from "../../../shared/vendor/preact.js" */
/** @import { Roll, ToldRound } from "../types.js" */

/** @typedef {{ table: Table, round: ToldRound, start: State }} Recorded the round, and the state in which it began */
/** @typedef {{ id: string, label: string, of?: any }} Subject what a change is made to, such as a roll */
/** @typedef {{ record: Recorded, of: any, name: string, input: any, onInput: (input: any) => void }} EditorProps */

/**
 * @typedef {object} Kind
 * @property {string} adder the button that adds such a change
 * @property {string} [menu] the label of the menu of subjects. Without one, there is only one subject
 * @property {(record: Recorded) => Subject[]} subjects
 * @property {(contest: Contest) => unknown[]} [inContest] the ids of the subjects that belong to a contest
 * @property {(props: EditorProps) => Children} Editor `input` is undefined until it is touched
 * @property {(props: Omit<EditorProps, "onInput">) => object | false} read false if the input changes nothing
 */

const QUICK_MODIFIERS = [-5, -2, -1, 1, 2, 5];

/** @type {(record: Recorded, wanted: (roll: Roll) => boolean) => Subject[]} */
function rollSubjects({ table, round }, wanted) {
  return [...rollsOf(round).values()].filter(wanted).map((roll) => {
    const phase = round.phases.findLast(({ first }) => first <= roll.seq)?.phase ?? 1;
    return { id: String(roll.seq), label: `Phase ${phase} · ${rollName(table, roll)}`, of: roll };
  });
}

/** @param {Contest} contest */
const rollsIn = ({ rolls }) => rolls.map(({ seq }) => seq);

/** @type {(changes: object) => boolean} */
const hasAny = (changes) => Object.keys(changes).length > 0;

/**
 * By the request's field for each.
 *
 * @type {{ [field: string]: Kind }}
 */
export const KINDS = {
  modifiers: {
    adder: "A bonus or penalty",
    menu: "Roll",
    subjects(record) {
      const inContests = new Set(record.round.phases.flatMap(({ contests }) => contests.flatMap(rollsIn)));
      return rollSubjects(record, (roll) => "effective" in roll && (roll.effective !== null || inContests.has(roll.seq)));
    },
    inContest: rollsIn,
    Editor: ({ name, input, onInput }) =>
      html`<div class="row quick">
          <${NumberField} label="Bonus or penalty" name="${name}.value" value=${input} onValue=${onInput} />
          ${QUICK_MODIFIERS.map((it) => html`<button type="button" onClick=${() => onInput(it)}>${signed(it)}</button>`)}
        </div>
        <p class="hint">It counts in all of that fighter's rolls of this kind in that phase.</p>`,
    read: ({ of: roll, input }) => Boolean(input) && { roll: roll.seq, value: input },
  },

  faces: {
    adder: "Other dice",
    menu: "Roll",
    subjects: (record) => rollSubjects(record, ({ faces }) => faces.length > 0),
    inContest: rollsIn,
    Editor: ({ of: roll, name, input = roll.faces, onInput }) =>
      html`<${OtherFaces} roll=${roll} name="${name}.faces" value=${input} onValue=${onInput} />`,
    read: ({ of: roll, input = roll.faces }) => differ(roll, input) && { roll: roll.seq, faces: input },
  },

  declarations: {
    adder: "Another declaration",
    menu: "Declaration",
    subjects: ({ round }) =>
      round.phases.flatMap((phase) =>
        phase.lines
          .filter(({ type }) => type === "revealed")
          .map((line) => ({ id: String(line.seq), label: `Phase ${phase.phase} · ${line.text}`, of: { phase, line } })),
      ),
    inContest: ({ declarations }) => declarations.map(({ seq }) => seq),
    Editor: OtherDeclaration,
    read: ({ input }) => input ?? false,
  },

  sheets: {
    adder: "Another sheet",
    menu: "Fighter",
    subjects({ start: { combatants } }) {
      const names = namesOf(combatants);
      return combatants.map((fighter) => ({ id: fighter.id, label: names.get(fighter.id) ?? fighter.name, of: fighter }));
    },
    inContest: ({ attacker, defender }) => [attacker, defender],
    Editor({ record: { table: { client, ruleset } }, of: fighter, name, input, onInput }) {
      const draft = input ?? draftOf(ruleset.forms.sheet, fighter.sheet);
      return html`<${SheetEditor} ...${{ client, ruleset, draft }} name="${name}.sheet" onChange=${onInput} />`;
    },
    read({ record, of: fighter, name, input }) {
      const place = { name: `${name}.sheet`, owner: fighter.name };
      const sheet = input ? changesIn(record.table.ruleset.forms.sheet, input, place) : {};
      return hasAny(sheet) && { combatant: fighter.id, sheet };
    },
  },

  options: {
    adder: "Other options",
    subjects: () => [{ id: "options", label: "The game's options and house rules" }],
    Editor({ record: { table: { ruleset }, start }, input, onInput }) {
      const draft = input ?? draftOf(ruleset.forms.options, start.options);
      return html`<${OptionsEditor} ruleset=${ruleset} draft=${draft} onChange=${onInput} />`;
    },
    read({ record, name, input }) {
      const options = input ? changesIn(record.table.ruleset.forms.options, input, { name }) : {};
      return hasAny(options) && options;
    },
  },
};

/** @typedef {{ state: State, combatant: string, maneuvers: Maneuver[] }} Declared with the state that asked for it */

/**
 * The picker of live play, with the prompt that was open back then and the answer that it got.
 *
 * @param {EditorProps} props
 */
function OtherDeclaration({ record: { table }, of: { phase, line }, input, onInput }) {
  const declared = useLoad((signal) => fetchDeclared(table, phase, line, signal), [line.seq]);

  /** @param {Declared} declared */
  function draw({ state, combatant, maneuvers }) {
    const prompt = state.prompts.find((it) => it.kind === "declare" && it.combatant === combatant);
    if (!prompt) return html`<p class="hint">He was not yet asked when that phase began, so this cannot be changed here.</p>`;
    const onChange = (/** @type {Maneuver[]} */ maneuvers) => onInput({ combatant, phase: phase.phase, maneuvers });
    return html`<${ManeuverEditor} table=${table.asOf(state)} prompt=${prompt}
      maneuvers=${input?.maneuvers ?? maneuvers} onChange=${onChange} />`;
  }
  return html`<${Loaded} from=${declared}>${draw}<//>`;
}

/** @type {(table: Table, phase: Phase, line: Line, signal: AbortSignal) => Promise<Declared>} */
async function fetchDeclared({ combat }, { round, phase, lines }, line, signal) {
  const eventAt = async (/** @type {Line} */ { seq }) =>
    (await combat.request("GET", "events", { query: { after: seq - 1, limit: 1 }, signal })).items[0];
  // A claim that was struck is no part of what was played.
  const rulings = lines.filter(({ type, seq }) => type === "claim_ruled" && seq > line.seq);
  const [state, ...events] = await Promise.all([combat.stateAt({ round, phase }), ...[line, ...rulings].map(eventAt)]);
  const { combatant, maneuvers } = events.findLast((it) => it.combatant === events[0].combatant);
  return { state, combatant, maneuvers };
}
