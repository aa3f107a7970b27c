// Short messages that need no answer: how an action ended, and that the service is out of reach.

import { connection } from "../model/connection.js";
import { overdue } from "../model/sender.js";
import { html, signal, useLayoutEffect, useRef } from "../vendor/preact.js";
import { inPlainWords } from "./explain.js";

const SHOWN_MS = { good: 4000, bad: 12_000 };

const notice = signal(/** @type {{ message: string, tone: "good" | "bad" } | null} */ (null));

/**
 * @param {string} message
 * @param {"good" | "bad"} [tone]
 */
export function notify(message, tone = "good") {
  const shown = (notice.value = { message, tone });
  setTimeout(() => notice.peek() === shown && (notice.value = null), SHOWN_MS[tone]);
}

/** @param {readonly { detail: string }[]} [warnings] those of an answer, if it has any */
export function warn(warnings = []) {
  if (warnings.length) notify(warnings.map(({ detail }) => inPlainWords(detail)).join(" "), "bad");
}

/** Whether a warning is on show, which a word of success must not displace. */
export const isWarning = () => notice.peek()?.tone === "bad";

export const dismissNotice = () => void (notice.value = null);

/** Every page has this once. */
export function Notices() {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  const shown = notice.value;
  const trouble = troubleNow();
  useLayoutEffect(() => {
    // Only a popover that is shown after a modal dialog lies above it.
    for (const open of [false, true]) element.current?.togglePopover(open);
  }, [shown, trouble]);
  return html`<div id="notices" role="status" popover="manual" ref=${element}>
    ${trouble && html`<p class="notice warn">${trouble}</p>`}
    ${shown && html`<p class="notice ${shown.tone}">${shown.message}</p>`}
  </div>`;
}

function troubleNow() {
  if (overdue.value) return "No answer yet. Still trying, and it will happen only once.";
  return connection.value === "reconnecting" && "The connection is lost, so this may be out of date. Reconnecting…";
}
