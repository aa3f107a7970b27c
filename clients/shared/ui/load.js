// What a screen fetches for itself. It never shows one thing's data for another, or old data after a failure.

import { reconnections } from "../model/connection.js";
import { html, useEffect, useMemo, useSignal } from "../vendor/preact.js";
import { explain } from "./explain.js";

/** @import { Children } from "../vendor/preact.js" */

/**
 * @template T
 * @typedef {{ data: T | undefined, error: unknown, reload: () => void }} Load
 */

/**
 * Fetches, and fetches again when the feed comes back.
 *
 * @template T
 * @param {(signal: AbortSignal) => Promise<T>} fetch
 * @param {unknown[]} subject what is fetched. When it changes, the old data goes at once
 * @param {unknown} [version] such as a seq. When it changes, the old data stays until the new comes
 * @returns {Load<T>}
 */
export function useLoad(fetch, subject, version) {
  const identity = useMemo(() => ({}), subject);
  const outcome = useSignal(/** @type {{ identity?: object, data?: T, error?: unknown }} */ ({}));
  const tries = useSignal(0);
  useEffect(() => {
    const request = new AbortController();
    /** @param {{ data?: T, error?: unknown }} result */
    const settle = (result) => request.signal.aborted || (outcome.value = { identity, ...result });
    fetch(request.signal).then(
      (data) => settle({ data }),
      (error) => settle({ error }),
    );
    return () => request.abort();
  }, [identity, version, tries.value, reconnections.value]);
  const { data, error } = outcome.value.identity === identity ? outcome.value : {};
  return { data, error, reload: () => void tries.value++ };
}

/**
 * Its child, a function, draws the data. Until then it says that it is loading, or why it could not.
 *
 * @template T
 * @param {{ from: Load<T>, children: (data: T) => Children }} props
 */
export function Loaded({ from: { data, error, reload }, children }) {
  if (data !== undefined) return children(data);
  if (!error) return html`<p class="hint loading">Loading…</p>`;
  return html`<div class="row" role="alert">
    <p class="problem">${explain(error)}</p>
    <button type="button" onClick=${reload}>Try again</button>
  </div>`;
}
