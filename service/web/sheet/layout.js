// Lays the fields of a form out, and has the controls that hold other controls: groups, tables and lists.

import { Group, SelectField, TextField, Tick } from "../../shared/ui/fields.js";
import { FieldProblem } from "../../shared/ui/form.js";
import { Fold } from "../../shared/ui/parts.js";
import { title } from "../../shared/ui/words.js";
import { html, useId, useRef, useState } from "../../shared/vendor/preact.js";
import * as single from "./controls.js";
import { cardFor, inputFor, inputsFor, newKey } from "./draft.js";
import { FaultMark, useEditing, useRemarks } from "./editing.js";
import { figuresOf, hasIds, itemOf, oneOf, pathTo, styleOf } from "./fields.js";
import { PutBack, Remove, useFocus, useItems } from "./items.js";
import { spaced } from "./reading.js";

/** @import { Children } from "../../shared/vendor/preact.js" */
/** @import { ControlProps } from "./controls.js" */
/** @import { Card, Json, Row } from "./draft.js" */
/** @import { FormField, Style } from "./fields.js" */
/** @import { ItemProps } from "./items.js" */

/** @type {Record<Style, (props: ControlProps) => Children>} */
const CONTROLS = {
  flag: single.FlagControl,
  number: single.NumberControl,
  dice: single.DiceControl,
  text: single.TextControl,
  choice: single.ChoiceControl,
  pointer: single.PointerControl,
  commas: single.CommasControl,
  ticks: single.TicksControl,
  other: single.OtherControl,
  group: GroupControl,
  keyed: KeyedControl,
  rows: RowsControl,
  cards: CardsControl,
};

/** What comes after the plain figures: all that holds other controls, and what points at a list. */
const LARGE = ["group", "keyed", "rows", "cards", "pointer", "ticks", "other"];

/** @param {ControlProps} props */
export const Control = (props) => html`<${CONTROLS[styleOf(props.field, useEditing().form)]} ...${props} />`;

/**
 * Some fields, with the rare ones folded away. Its children come first among them.
 *
 * @param {{ fields: readonly FormField[], path: string, inputs: Json, onInputs: (inputs: Json) => void,
 *   children?: Children }} props
 */
export function Fields({ fields, path, inputs, onInputs, children }) {
  const { form } = useEditing();
  /** @param {FormField} field */
  function control(field) {
    const onInput = (/** @type {unknown} */ input) => onInputs({ ...inputs, [field.name]: input });
    const props = { field, path: pathTo(path, field.name), input: inputs[field.name], onInput };
    return html`<${Control} key=${field.name} ...${props} />`;
  }
  /** @type {(some: FormField[], first?: Children) => Children} */
  function block(some, first) {
    const flags = some.filter(({ kind }) => kind === "flag");
    const large = some.filter((field) => LARGE.includes(styleOf(field, form)));
    const small = some.filter((field) => !flags.includes(field) && !large.includes(field));
    return html`<div class="sheet-fields">
      ${first}${small.map(control)}
      ${flags.length > 0 && html`<div class="ticks">${flags.map(control)}</div>`}
      ${large.map(control)}
    </div>`;
  }
  const [usual, rare] = [fields.filter((it) => !it.rare), fields.filter((it) => it.rare)];
  const summary = html`<${FaultMark} paths=${rare.map(({ name }) => pathTo(path, name))} />More:
    ${" "}${rare.map(({ label }) => label.toLowerCase()).join(", ")}`;
  return html`${block(usual, children)}${rare.length > 0 && html`<${Fold} class="rare" summary=${summary}>${block(rare)}<//>`}`;
}

/**
 * A heading over several controls, with the hint or the fault of them all.
 *
 * @param {{ field: FormField, path: string, children?: Children }} props
 */
export function Section({ field, path, children }) {
  const { name, help } = useRemarks(path, field.hint);
  return html`<${Group} class="sheet-section" label=${field.label} name=${name}>
    ${help && html`<small>${help}</small>`}${children}
  <//>`;
}

/** @param {ControlProps} props */
function GroupControl({ field, path, input, onInput }) {
  const { form } = useEditing();
  const { name, help } = useRemarks(path, field.hint);
  const fields = field.fields ?? [];
  const inner = input && html`<${Fields} fields=${fields} path=${path} inputs=${input} onInputs=${onInput} />`;
  // What was unticked by mistake comes back with the tick.
  const last = useRef(input);
  last.current = input ?? last.current;
  if (field.required || field.default) return html`<${Section} field=${field} path=${path}>${inner}<//>`;
  const toggle = (/** @type {boolean} */ on) => onInput(on ? (last.current ?? inputsFor(fields, {}, form)) : null);
  return html`<div class="optional">
    <${Tick} label=${field.label} name=${name} help=${help} value=${Boolean(input)} onValue=${toggle} />
    ${inner && html`<div class="stack">${inner}</div>`}
  </div>`;
}

/**
 * A table whose names are fixed, such as armour by part of the body.
 *
 * @param {ControlProps} props
 */
function KeyedControl({ field, path, input, onInput }) {
  const { form } = useEditing();
  const item = { ...itemOf(field), required: false };
  const fields = (field.choices ?? []).map(({ value, label }) => ({ ...item, name: String(value), label }));
  const keep = (/** @type {Json} */ inputs) =>
    onInput(Object.fromEntries(Object.entries(inputs).filter(([, it]) => it !== null)));
  return html`<${Section} field=${field} path=${path}>
    <${Fields} fields=${fields} path=${path} inputs=${{ ...inputsFor(fields, {}, form), ...input }} onInputs=${keep} />
  <//>`;
}

/**
 * A table whose names are typed, such as skills.
 *
 * @param {ControlProps} props
 */
function RowsControl({ field, path, input, onInput }) {
  const { form } = useEditing();
  const rows = useItems(/** @type {Row[]} */ (input), onInput);
  const list = useId();
  const add = () => rows.add({ key: newKey(), name: "", input: inputFor(itemOf(field), undefined, form) });
  /** @type {(row: Row, index: number) => Children} */
  const entry = (row, index) =>
    html`<${RowEntry} key=${row.key} table=${field} path="${path}[${index}]" list=${list} ...${rows.propsOf(row)} />`;
  return html`<${Section} field=${field} path=${path}>
    <ul class="named-figures">${input.map(entry)}</ul>
    <div class="row">
      <button type="button" ref=${rows.adder} disabled=${input.length === field.max} onClick=${add}>Add ${oneOf(field)}</button>
    </div>
    <${single.Suggestions} id=${list} names=${(field.suggestions ?? []).map((name) => spaced(field, name))} />
  <//>`;
}

/** @param {{ table: FormField, path: string, list: string } & ItemProps<Row>} props */
function RowEntry({ table, path, list, item: row, isNew, onChange, onRemove }) {
  const element = useFocus(isNew);
  const noun = table.noun ?? "entry";
  const called = row.name.trim() || `new ${noun}`;
  const naming = { value: row.name, onValue: (/** @type {string} */ name) => onChange({ ...row, name }), list };
  const onInput = (/** @type {unknown} */ input) => onChange({ ...row, input });
  return html`<li ref=${element}>
    <${TextField} label="Name of the ${noun}" placeholder=${title(noun)} autocapitalize="off"
      ...${naming} ...${useRemarks(`${path}.name`)} />
    <${Control} field=${{ ...itemOf(table), label: title(called) }} path="${path}.value" input=${row.input} onInput=${onInput} />
    <${Remove} what=${called} onClick=${onRemove} />
  </li>`;
}

/**
 * A list of things that have fields of their own, such as weapons.
 *
 * @param {ControlProps} props
 */
function CardsControl({ field, path, input, onInput }) {
  const { form } = useEditing();
  const cards = useItems(/** @type {Card[]} */ (input), onInput);
  const [ready, setReady] = useState("");
  function add() {
    const card = cardFor(field, ready || {}, form);
    let name = card.title;
    const titles = new Set(input.map((/** @type {Card} */ it) => it.title));
    for (let number = 2; name && titles.has(name); number++) name = `${card.title} ${number}`;
    cards.add({ ...card, key: newKey(), title: name }, !ready);
  }
  /** @type {(card: Card, index: number) => Children} */
  const entry = (card, index) =>
    html`<${CardEntry} key=${card.key} list=${field} path="${path}[${index}]" place=${index + 1} ...${cards.propsOf(card)} />`;
  const choices = [["", "One of your own"], ...(field.ready ?? []).map(({ id }) => String(id))];
  return html`<${Section} field=${field} path=${path}>
    <ul class="stack sheet-cards">${input.map(entry)}</ul>
    <${PutBack} list=${cards} nameOf=${(/** @type {Card} */ card) => card.title || `The ${field.noun ?? "item"}`} />
    <div class="row adder">
      ${choices.length > 1 &&
      html`<${SelectField} label="${title(field.noun ?? "one")} to add" value=${ready} onValue=${setReady} choices=${choices} />`}
      <button type="button" ref=${cards.adder} disabled=${input.length === field.max} onClick=${add}>Add ${oneOf(field)}</button>
    </div>
  <//>`;
}

/** @param {{ list: FormField, path: string, place: number } & ItemProps<Card>} props */
function CardEntry({ list, path, place, item: card, isNew, onChange, onRemove }) {
  const element = useFocus(isNew);
  const [startsOpen] = useState(isNew);
  const { name, help } = useRemarks(path);
  const rename = (/** @type {string} */ title) => onChange({ ...card, title });
  const naming = { value: card.title, onValue: rename, ...useRemarks(`${path}.id`) };
  const called = card.title.trim() || `${title(list.noun ?? "item")} ${place}`;
  const summary = html`<strong>${called}</strong> <${FaultMark} paths=${[path]} />
    <span class="outline">${outline(figuresOf(list), card.inputs)}</span>`;
  const onInputs = (/** @type {Json} */ inputs) => onChange({ ...card, inputs });
  return html`<li ref=${element} aria-label=${called} data-field=${name}>
    <${Fold} summary=${summary} open=${startsOpen}>
      <${Fields} fields=${figuresOf(list)} path=${path} inputs=${card.inputs} onInputs=${onInputs}>
        ${hasIds(list) && html`<${TextField} label="Name" ...${naming} />`}
      <//>
      ${help && html`<small>${help}</small>`}<${FieldProblem} name=${name} />
    <//>
    <${Remove} what=${called} onClick=${onRemove} />
  </li>`;
}

/**
 * The dice and names on a card, in a line.
 *
 * @type {(fields: readonly FormField[], inputs: Json) => string}
 */
function outline(fields, inputs) {
  const written = fields.flatMap(({ name, label, kind, rare }) => {
    const text = kind === "dice" ? inputs[name] : kind === "text" && inputs[name]?.text;
    return text && !rare ? `${label}: ${text}` : [];
  });
  return written.join(" · ");
}
