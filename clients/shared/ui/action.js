// What a press sets off: it runs once at a time, and its outcome is shown.

import { hasSentSince } from "../model/sender.js";
import { html, useSignal } from "../vendor/preact.js";
import { explain } from "./explain.js";
import { dismissNotice, isWarning, notify } from "./notices.js";

/** @import { Children } from "../vendor/preact.js" */

/** @typedef {string | ((result: any) => string)} Done the words for a success that the screen does not show by itself */

const DOUBLE_TAP_MS = 400;

/** One thing that a user can set off. `busy` holds from the press until the answer. */
export function useAction() {
  const busy = useSignal(false);
  return {
    busy: busy.value,
    /**
     * @param {() => unknown} work
     * @param {{ done?: Done, refused?: (error: unknown) => void }} [outcomes] a refusal is a notice by default
     */
    async run(work, { done, refused = (error) => notify(explain(error), "bad") } = {}) {
      if (busy.peek()) return;
      busy.value = true;
      dismissNotice();
      try {
        const result = await work();
        if (done && !isWarning()) notify(typeof done === "string" ? done : done(result));
      } catch (error) {
        refused(error);
      } finally {
        busy.value = false;
      }
    },
  };
}

/**
 * A button that sends something. Other props go to the element.
 *
 * @param {{ onPress: () => unknown, done?: Done, children?: Children }} props
 */
export function ActionButton({ onPress, done, children, ...attributes }) {
  const { busy, run } = useAction();
  const press = () => run(onPress, { done });
  return html`<button type="button" data-sends aria-busy=${busy} onClick=${press} ...${attributes}>${children}</button>`;
}

/**
 * Drops the second half of a double click or tap, and the repeats of a held key, where they would send something
 * or follow on something sent. An answer can come between two clicks, and put the next turn's button under the finger.
 */
export function ignoreRepeatedPresses() {
  let pressedAt = -Infinity;
  const sends = (/** @type {Event} */ { target }) =>
    target instanceof Element && Boolean(target.closest("[data-sends], [type=submit]"));

  /** @param {MouseEvent & { pointerType?: string }} event */
  function onClick(event) {
    if (!event.isTrusted || !event.detail) return;
    // Safari does not count taps.
    const isRepeat = event.detail > 1 || (event.pointerType === "touch" && event.timeStamp - pressedAt < DOUBLE_TAP_MS);
    if (!isRepeat || !(sends(event) || hasSentSince(pressedAt))) return void (pressedAt = event.timeStamp);
    event.preventDefault();
    event.stopPropagation();
  }

  addEventListener("click", onClick, { capture: true });
  addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
  });
}
