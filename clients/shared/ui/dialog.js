// Modal dialogs. One is open for as long as it is drawn.

import { html, useLayoutEffect, useRef, useState } from "../vendor/preact.js";
import { Form } from "./form.js";

/** @import { Children } from "../vendor/preact.js" */
/** @import { Done } from "./action.js" */

/** @typedef {{ title: string, onClose: () => void, wide?: boolean, children?: Children }} DialogProps */

/** @param {DialogProps} props */
export function Dialog({ title, onClose, wide, children }) {
  const element = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => {
    const [dialog, opener] = [element.current, /** @type {HTMLElement | null} */ (document.activeElement)];
    dialog?.showModal();
    // The opener is inert until the dialog has left the page.
    return () => queueMicrotask(() => document.activeElement === document.body && opener?.focus({ preventScroll: true }));
  }, []);
  return html`<dialog ref=${element} class=${wide ? "wide" : ""} aria-label=${title} onClose=${onClose}>
    <h2>${title}</h2>
    ${children}
    <button type="button" class="quiet close" aria-label="Close" onClick=${onClose}>×</button>
  </dialog>`;
}

/**
 * A form in a dialog, which closes when `onSend` succeeds. With only a sentence in it, it asks for confirmation.
 *
 * @param {DialogProps & { verb: string, onSend: () => unknown, done?: Done, sendsOnEnter?: boolean,
 *   danger?: boolean, disabled?: boolean }} props
 */
export function FormDialog({ title, onClose, wide, verb, onSend, danger, disabled, children, ...form }) {
  async function send() {
    const result = await onSend();
    onClose();
    return result;
  }
  return html`<${Dialog} title=${title} onClose=${onClose} wide=${wide}>
    <${Form} onSend=${send} ...${form}>
      ${children}
      <div class="actions">
        <button type="submit" class=${danger ? "danger" : "primary"} disabled=${disabled}>${verb}</button>
        <button type="button" onClick=${onClose}>Cancel</button>
      </div>
    <//>
  <//>`;
}

/**
 * A button that opens a dialog. Its child, a function, draws the dialog and is given the way to close it.
 * Other props go to the button.
 *
 * @param {{ label: Children, children: (close: () => void) => Children }} props
 */
export function DialogButton({ label, children, ...attributes }) {
  const [isOpen, setOpen] = useState(false);
  return html`<button type="button" aria-haspopup="dialog" onClick=${() => setOpen(true)} ...${attributes}>${label}</button>
    ${isOpen && children(() => setOpen(false))}`;
}
