// Lists of fights and campaigns, which can be searched and made longer.

import { TextField } from "../../shared/ui/fields.js";
import { Loaded, useLoad } from "../../shared/ui/load.js";
import { Badge } from "../../shared/ui/parts.js";
import { html, useEffect, useState } from "../../shared/vendor/preact.js";
import { linkTo } from "../address.js";
import { Erase, Rename } from "./upkeep.js";

/** @import { Clashlog } from "../../clashlog.js" */
/** @import { Schemas } from "../../shared/types.js" */
/** @import { Children } from "../../shared/vendor/preact.js" */
/** @import { Place } from "../address.js" */

export const PAGE = 20;
const TYPING_PAUSE_MS = 200;

/** A search box, and what has been sought once the typing has paused. */
export function useSearch() {
  const [typed, setTyped] = useState("");
  const [sought, setSought] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setSought(typed.trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const field = html`<${TextField} label="Search" type="search" placeholder="Search by name"
    value=${typed} onValue=${setTyped} />`;
  return { sought, box: html`<div class="search" role="search">${field}</div>` };
}

/**
 * The newest items of a listing route that match a search.
 *
 * @param {Clashlog} client
 * @param {string} path
 * @param {{ sought?: string, size?: number, version?: unknown }} [options]
 */
export function useListing(client, path, { sought = "", size = PAGE, version } = {}) {
  const [wanted, setWanted] = useState(size);
  /** @param {AbortSignal} signal */
  async function fetch(signal) {
    /** @type {any[]} */
    const items = [];
    let after;
    // The service ends a page early when little matches.
    do {
      const query = { q: sought || undefined, after, limit: Math.min(wanted - items.length, 1000) };
      /** @type {{ items: unknown[], next: number | null }} */
      const page = await client.request("GET", path, { query, signal });
      items.push(...page.items);
      after = page.next;
    } while (after !== null && items.length < wanted);
    return { items, hasMore: after !== null, sought };
  }
  return {
    ...useLoad(fetch, [client, path], `${wanted}/${version}/${sought}`),
    showMore: () => setWanted(wanted + PAGE),
  };
}

/**
 * Its child, a function, draws each item.
 *
 * @param {{ from: ReturnType<typeof useListing>, noun: string, empty: string, children: (item: any) => Children }} props
 */
export const Listing = ({ from, noun, empty, children }) =>
  html`<${Loaded} from=${from}>
    ${(/** @type {NonNullable<typeof from.data>} */ { items, hasMore, sought }) =>
      items.length
        ? html`<ul class="rows">${items.map(children)}</ul>
            ${hasMore && html`<button type="button" onClick=${from.showMore}>Older ${noun}s</button>`}`
        : html`<p class="hint">${sought ? `No ${noun} has “${sought}” in its name.` : empty}</p>`}
  <//>`;

/**
 * One fight or campaign in a list. With a `client`, it can be renamed and erased.
 *
 * @param {{ id: string, name: string, place: Place, facts: unknown[], badge?: Children, client?: Clashlog | false,
 *   onChange?: () => void, children?: Children }} props
 */
export function Row({ id, name, place, facts, badge, client, onChange, children }) {
  const subject = { client, id, name, onDone: onChange, class: "quiet" };
  return html`<li aria-label=${name}>
    <div class="who"><a href=${linkTo(place)}>${name}</a><small>${facts.filter(Boolean).join(" · ")}</small></div>
    ${badge}
    <div class="tools">${client && html`<${Rename} ...${subject} /><${Erase} ...${subject} />`}${children}</div>
  </li>`;
}

/** @param {{ fight: Pick<Schemas["CombatSummary"], "status" | "round"> }} props */
export function FightStatus({ fight: { status, round } }) {
  const [words, tone] = {
    setup: ["Not started", "accent"],
    running: [`Round ${round}`, "good"],
    decided: ["Decided", "warn"],
    closed: ["Closed"],
  }[status];
  return html`<${Badge} tone=${tone}>${words}<//>`;
}

/** @param {string} time */
export const dayOf = (time) => new Date(time).toLocaleDateString("en-GB", { dateStyle: "medium" });
