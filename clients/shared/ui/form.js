// A form that is sent only on purpose, and that shows a refusal beside the field at fault.

import { createContext, html, useContext, useLayoutEffect, useRef, useSignal } from "../vendor/preact.js";
import { useAction } from "./action.js";
import { explain } from "./explain.js";
import { notify } from "./notices.js";

/** @import { Children } from "../vendor/preact.js" */
/** @import { Done } from "./action.js" */

/** @typedef {{ field: string | null, message: string }} Problem `field` is null if no field of the form is at fault */

const ProblemContext = createContext(/** @type {Problem | null} */ (null));

/** What a form's own check throws. Like a refusal from the service, it may name a field. */
export class InputError extends Error {
  /**
   * @param {string} message
   * @param {string | null} [field]
   */
  constructor(message, field = null) {
    super(message);
    this.field = field;
  }
}

/**
 * Other props go to the element.
 *
 * @param {object} props
 * @param {() => unknown} props.onSend what it throws is shown in the form
 * @param {Done} [props.done]
 * @param {boolean} [props.sendsOnEnter] for a form of one or two fields, where that is what Enter means
 * @param {Children} [props.children]
 */
export function Form({ onSend, done, sendsOnEnter = false, children, ...attributes }) {
  const { busy, run } = useAction();
  const element = useRef(/** @type {HTMLFormElement | null} */ (null));
  const problem = useSignal(/** @type {Problem | null} */ (null));
  const atFault = useRef(/** @type {Element | null} */ (null));

  // Once an earlier item of a list has gone, the refusal's path would point at another.
  useLayoutEffect(() => {
    const [holder, field] = [atFault.current, problem.peek()?.field];
    if (field && (!holder?.isConnected || holder.getAttribute("data-field") !== field)) problem.value = null;
  });

  /** @param {Event} event */
  function forgetMended({ target }) {
    if (atFault.current?.contains(/** @type {Node} */ (target))) problem.value = null;
  }

  /** @param {unknown} error */
  function refused(error) {
    const form = element.current;
    // A refusal may come with a new state, which takes the form away: a notice outlasts that.
    if (!form?.isConnected || Object(error).status === 409) return notify(explain(error), "bad");
    atFault.current = nearestField(form, Object(error).field);
    problem.value = { field: atFault.current?.getAttribute("data-field") ?? null, message: explain(error) };
  }

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    event.stopPropagation();
    problem.value = null;
    run(onSend, { done, refused });
  }

  /**
   * A sandboxed frame, such as Owlbear Rodeo's, may be denied the submit event, so the click stands for it.
   *
   * @param {MouseEvent} event
   */
  function submitOnClick(event) {
    const button = /** @type {Element} */ (event.target).closest("button");
    if (button?.type !== "submit" || button.form !== element.current) return;
    event.preventDefault();
    if (button.form?.noValidate || button.form?.reportValidity()) submit(event);
  }

  /** @param {KeyboardEvent} event */
  function holdEnter(event) {
    const { target } = event;
    const isOwnField = (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) && target.form === element.current;
    if (event.key === "Enter" && isOwnField && !sendsOnEnter) event.preventDefault();
  }

  // The browser cannot point at a bad field that is folded away, and would refuse in silence.
  const unfoldInvalid = (/** @type {Event} */ { target }) => unfold(/** @type {Element} */ (target));
  const handlers = { onSubmit: submit, onClick: submitOnClick, onKeyDown: holdEnter, onInvalidCapture: unfoldInvalid };
  return html`<form class="stack" ref=${element} aria-busy=${busy} onInput=${forgetMended} ...${handlers} ...${attributes}>
    <${ProblemContext.Provider} value=${problem.value}>${children}<${FieldProblem} name=${null} /><//>
  </form>`;
}

/**
 * The form's refusal, if it is about the field or group `name`. That element must have `data-field`.
 *
 * @param {string | null | undefined} name
 */
export function useProblem(name) {
  const problem = useContext(ProblemContext);
  return problem?.field === name ? problem : null;
}

/**
 * Shows the form's refusal if it is about `name`, and brings it into sight.
 *
 * @param {{ name: string | null | undefined, id?: string }} props
 */
export function FieldProblem({ name, id }) {
  const problem = useProblem(name);
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (!element.current) return;
    unfold(element.current);
    element.current.scrollIntoView({ block: "nearest" });
  }, [problem]);
  return problem && html`<p class="problem" role="alert" id=${id} ref=${element}>${problem.message}</p>`;
}

/**
 * The field that a path such as `combatants[1].sheet.hp` names, or else the nearest group that holds it.
 *
 * @param {HTMLFormElement} form
 * @param {string | null | undefined} path
 */
function nearestField(form, path) {
  const nameOf = (/** @type {Element} */ holder) => holder.getAttribute("data-field") ?? "";
  const holds = (/** @type {string} */ name) => path === name || [".", "["].some((next) => path?.startsWith(name + next));
  const holders = [...form.querySelectorAll("[data-field]")].filter((it) => holds(nameOf(it)));
  return holders.sort((a, b) => nameOf(b).length - nameOf(a).length)[0] ?? null;
}

/** @param {Element} inner */
function unfold(inner) {
  for (let folded; (folded = inner.closest("details:not([open])")); ) folded.toggleAttribute("open");
}
