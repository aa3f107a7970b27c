// The list of what is supposed in a what-if, and the request that it amounts to.

import { SelectField } from "../../../shared/ui/fields.js";
import { FieldProblem, InputError } from "../../../shared/ui/form.js";
import { html } from "../../../shared/vendor/preact.js";
import { KINDS } from "./kinds.js";

/** @import { Contest } from "../../../shared/types.js" */
/** @import { Recorded, Subject } from "./kinds.js" */

/** @typedef {{ kind: string, subject: string, input?: any }} Change */

/**
 * The changes, each with its subject and its path in the request. One whose subject was undone meanwhile is left out.
 *
 * @param {Recorded} record
 * @param {Change[]} changes
 */
function placed(record, changes) {
  /** @type {{ [kind: string]: number }} */
  const counts = {};
  return changes.flatMap((change) => {
    const { kind } = change;
    const subject = KINDS[kind].subjects(record).find(({ id }) => id === change.subject);
    if (!subject) return [];
    counts[kind] = (counts[kind] ?? 0) + 1;
    return { change, subject, name: KINDS[kind].menu ? `${kind}[${counts[kind] - 1}]` : kind };
  });
}

/**
 * The request's fields for these changes. Throws for one that changes nothing.
 *
 * @type {(record: Recorded, changes: Change[]) => object}
 */
export function requestFor(record, changes) {
  /** @type {{ [kind: string]: any }} */
  const request = {};
  for (const { change: { kind, input }, subject, name } of placed(record, changes)) {
    const part = KINDS[kind].read({ record, of: subject.of, name, input });
    if (!part) throw new InputError("This is still as it happened. Change it, or remove it.", name);
    request[kind] = KINDS[kind].menu ? [...(request[kind] ?? []), part] : part;
  }
  return request;
}

/**
 * @param {object} props
 * @param {Recorded} props.record
 * @param {Contest} [props.contest] the one in question, whose rolls and fighters are offered first
 * @param {Change[]} props.changes
 * @param {(changes: Change[]) => void} props.onChange
 */
export function Changes({ record, contest, changes, onChange }) {
  /** @type {(kind: string, own?: Change) => Subject[]} */
  const free = (kind, own) =>
    KINDS[kind].subjects(record).filter(({ id }) => !changes.some((it) => it !== own && it.kind === kind && it.subject === id));

  const entries = placed(record, changes).map(({ change, subject, name }) => {
    const { kind, input } = change;
    const { adder, menu, Editor } = KINDS[kind];
    const replace = (/** @type {Change[]} */ ...others) => onChange(changes.flatMap((it) => (it === change ? others : it)));
    const choose = (/** @type {string} */ subject) => replace({ kind, subject, input: kind === "modifiers" ? input : undefined });
    const choices = free(kind, change).map(({ id, label }) => [id, label]);
    const onInput = (/** @type {unknown} */ input) => replace({ ...change, input });
    return html`<li class="supposed" key=${name} aria-label=${adder} data-field=${name}>
      <div class="spread"><h3>${adder}</h3><button type="button" class="quiet" onClick=${() => replace()}>Remove</button></div>
      ${menu && html`<${SelectField} label=${menu} choices=${choices} value=${subject.id} onValue=${choose} />`}
      <${Editor} key=${subject.id} of=${subject.of} ...${{ record, name, input, onInput }} />
      <${FieldProblem} name=${name} />
    </li>`;
  });

  const adders = Object.entries(KINDS).map(([kind, { adder, inContest }]) => {
    const [subjects, likely] = [free(kind), (contest && inContest?.(contest).map(String)) ?? []];
    const subject = likely.find((id) => subjects.some((it) => it.id === id)) ?? subjects[0]?.id;
    const add = () => onChange([...changes, { kind, subject }]);
    return subject && html`<button type="button" key=${kind} onClick=${add}>${adder}</button>`;
  });
  return html`${entries.length > 0 && html`<ol class="stack">${entries}</ol>`}
    <fieldset>
      <legend>${entries.length ? "Suppose also" : "Suppose"}</legend>
      <div class="row">${adders}</div>
    </fieldset>`;
}
