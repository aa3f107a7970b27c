// What stands round every screen: the masthead, and the tabs of a screen that has them.

import { connection } from "../../shared/model/connection.js";
import { Badge } from "../../shared/ui/parts.js";
import { html, useEffect, useRef } from "../../shared/vendor/preact.js";

/** @import { Children } from "../../shared/vendor/preact.js" */

/** @typedef {{ label: string, href: string, current: boolean, waiting?: number }} Tab */

/**
 * @param {object} props
 * @param {string} [props.title] the screen's `h1`, in the masthead. Without it, the screen has its own
 * @param {boolean} [props.calls] marks the browser's tab, since the user is asked for something
 * @param {Tab[]} [props.tabs]
 * @param {Children} [props.end] what stands at the masthead's far end
 * @param {Children} [props.children]
 */
export function Frame({ title, calls, tabs, end, children }) {
  const main = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    document.title = `${calls ? "● " : ""}${title ? `${title} · ` : ""}Clashlog`;
  }, [title, calls]);
  return html`<header class="masthead">
      <button type="button" class="skip" onClick=${() => main.current?.focus()}>Skip to the content</button>
      <a class="brand" href="#" aria-label="Clashlog">
        <img src="web/icon.svg" alt="" width="26" height="26" /><span>Clashlog</span>
      </a>
      ${title && html`<h1>${title}</h1>`} ${tabs && html`<${Tabs} tabs=${tabs} />`}
      <div class="end"><${ConnectionBadge} />${end}</div>
    </header>
    <main tabindex="-1" ref=${main}>${children}</main>`;
}

/** @param {{ tabs: Tab[] }} props */
const Tabs = ({ tabs }) =>
  html`<nav class="tabs" aria-label="Views">
    ${tabs.map(
      ({ label, href, current, waiting }) =>
        html`<a key=${label} href=${href} aria-current=${current ? "page" : undefined}>
          ${label}${waiting ? html`${" "}<${Badge} tone="accent">${waiting}<//>` : null}
        </a>`,
    )}
  </nav>`;

function ConnectionBadge() {
  const now = connection.value;
  if (now === "stopped") return null;
  const words = { live: "Live", connecting: "Connecting…", reconnecting: "Offline" }[now];
  return html`<${Badge} tone=${now === "live" ? "good" : "warn"}>${words}<//>`;
}

/**
 * The screen for a place that could not be entered.
 *
 * @param {{ problem: string, onRetry: () => void }} props
 */
export const Trouble = ({ problem, onRetry }) =>
  html`<${Frame}>
    <section class="panel welcome">
      <h1>That could not be opened</h1>
      <p class="problem" role="alert">${problem}</p>
      <div class="actions">
        <button type="button" class="primary" onClick=${onRetry}>Try again</button>
        <a class="button" href="#">Your fights</a>
      </div>
    </section>
  <//>`;
