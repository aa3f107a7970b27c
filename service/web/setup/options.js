// A game's options and the table's house rules.

import { SelectField } from "../../shared/ui/fields.js";
import { html, useRef, useState } from "../../shared/vendor/preact.js";
import { EditingContext } from "../sheet/editing.js";
import { faultsToShow } from "../sheet/editor.js";
import { fieldNamed, itemOf } from "../sheet/fields.js";
import { Remove, useFocus } from "../sheet/items.js";
import { Control, Fields, Section } from "../sheet/layout.js";
import { read } from "../sheet/reading.js";

/** @import { Ruleset } from "../../shared/types.js" */
/** @import { FormDraft, Json } from "../sheet/draft.js" */
/** @import { FormField } from "../sheet/fields.js" */

const HOUSE_RULES = "house_rules";

/**
 * @param {object} props
 * @param {Ruleset} props.ruleset
 * @param {FormDraft} props.draft from `draftOf(ruleset.forms.options, options)`
 * @param {(draft: FormDraft) => void} props.onChange
 * @param {string} [props.name] the request's path to the options
 */
export function OptionsEditor({ ruleset, draft, onChange, name = "options" }) {
  const form = ruleset.forms.options;
  const editing = { form, inputs: draft.now, name, faults: faultsToShow(read(form, draft.now).faults), notes: new Map() };
  const onInputs = (/** @type {Json} */ now) => onChange({ ...draft, now });
  const houseRules = fieldNamed(form, HOUSE_RULES);
  const others = form.filter((field) => field !== houseRules);
  const onFigures = (/** @type {Json} */ figures) => onInputs({ ...draft.now, [HOUSE_RULES]: figures });
  return html`<${EditingContext.Provider} value=${editing}>
    <div class="stack options-editor">
      <${Fields} fields=${others} path="" inputs=${draft.now} onInputs=${onInputs} />
      ${houseRules?.choices &&
      html`<${HouseRules} ruleset=${ruleset} field=${houseRules} figures=${draft.now[HOUSE_RULES]} onFigures=${onFigures} />`}
    </div>
  <//>`;
}

/** @param {{ ruleset: Ruleset, field: FormField, figures: Json, onFigures: (figures: Json) => void }} props */
function HouseRules({ ruleset, field, figures, onFigures }) {
  const [picked, pick] = useState("");
  const newest = useRef("");
  const rules = (field.choices ?? []).map(({ value, label }) => [String(value), `${label} (${value})`]);
  const free = rules.filter(([id]) => !Object.hasOwn(figures, id));
  const chosen = (free.find(([id]) => id === picked) ?? free[0])?.[0];
  function add() {
    newest.current = chosen;
    onFigures({ ...figures, [chosen]: null });
  }
  const entries = rules.filter(([id]) => Object.hasOwn(figures, id)).map(([id, label]) => {
    const figure = { ...itemOf(field), name: id, label };
    const onInput = (/** @type {number | null} */ input) => onFigures({ ...figures, [id]: input });
    const onRemove = () => onFigures(Object.fromEntries(Object.entries(figures).filter(([other]) => other !== id)));
    const text = ruleset.rules.find((rule) => rule.id === id)?.text;
    const isNew = id === newest.current;
    return html`<${HouseRule} key=${id} ...${{ figure, text, isNew, onInput, onRemove }} input=${figures[id]} />`;
  });
  return html`<${Section} field=${field} path=${HOUSE_RULES}>
    <ul class="stack house-rules">${entries}</ul>
    ${chosen && html`<div class="row adder">
      <${SelectField} label="Rule to change" value=${chosen} onValue=${pick} choices=${free} />
      <button type="button" onClick=${add}>Add a house rule</button>
    </div>`}
  <//>`;
}

/**
 * @param {{ figure: FormField, text?: string, input: number | null, isNew: boolean,
 *   onInput: (input: number | null) => void, onRemove: () => void }} props
 */
const HouseRule = ({ figure, text = "", input, isNew, onInput, onRemove }) =>
  html`<li ref=${useFocus(isNew)}>
    <${Control} field=${figure} path="${HOUSE_RULES}.${figure.name}" input=${input} onInput=${onInput} />
    <p class="hint">The book: ${text.replace(/`([^`]*)`/g, (_, name) => name.replaceAll("_", " "))}</p>
    <${Remove} what="the house rule for ${figure.label}" onClick=${onRemove} />
  </li>`;
