// Short messages that need no answer.

import { h } from "./dom.js";

/**
 * @param {string} message
 * @param {"good" | "bad"} [tone]
 */
export function notify(message, tone = "good") {
  const notice = h("p", { class: ["notice", tone] }, message);
  const notices = document.getElementById("notices");
  notices?.replaceChildren(notice);
  // Only a popover that is shown after a modal dialog lies above it.
  for (const shown of [false, true]) notices?.togglePopover?.(shown);
  setTimeout(() => notice.remove(), tone === "bad" ? 8000 : 3000);
}

/** @param {readonly { detail: string }[]} [warnings] those of an answer, if it has any */
export function warn(warnings = []) {
  if (warnings.length) notify(warnings.map(({ detail }) => detail).join(" "), "bad");
}

/**
 * A refusal's own words, with the rule or the field that it names.
 *
 * @param {unknown} error
 */
export function explain(error) {
  const { detail, message, rule, field, status } = /** @type {Record<string, any>} */ (error);
  const said = String(detail ?? message);
  const cause = rule ?? (status === 400 ? field : null);
  return cause && !said.includes(cause) ? `${said} (${cause})` : said;
}

/**
 * A handler for a button that has no form to show a refusal in; a second press waits for the first.
 *
 * @param {() => unknown} action
 */
export function reporting(action) {
  let busy = false;
  return async () => {
    if (busy) return;
    busy = true;
    try {
      await action();
    } catch (error) {
      notify(explain(error), "bad");
    } finally {
      busy = false;
    }
  };
}

/**
 * Browsers offer the clipboard only on HTTPS and localhost, and play on a LAN is neither.
 *
 * @param {string} text
 */
export async function copy(text) {
  if (navigator.clipboard) await navigator.clipboard.writeText(text);
  else {
    const area = h("textarea", { class: "unseen" }, text);
    (document.querySelector("dialog[open]") ?? document.body).append(area);
    area.select();
    document.execCommand("copy");
    area.remove();
  }
  notify("Copied.");
}
