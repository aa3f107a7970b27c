// The state of the one live feed that a tab has.

import { signal } from "../vendor/preact.js";

/** @import { Connection } from "../../js/types.js" */

/** Two of the service's heartbeats and a little. A feed that is silent for longer counts as lost. */
export const SILENCE_MS = 8500;

export const connection = signal(/** @type {Connection} */ ("stopped"));

/** How often the feed has come back. Whatever was fetched is fetched again when this changes. */
export const reconnections = signal(0);

/**
 * @param {{ on(kind: "connection", listener: (now: Connection) => void): () => void }} followed
 * @param {AbortSignal} until
 */
export function watchConnection(followed, until) {
  const stop = followed.on("connection", (now) => {
    if (now === "live" && connection.peek() === "reconnecting") reconnections.value++;
    connection.value = now;
  });
  until.addEventListener("abort", () => {
    stop();
    connection.value = "stopped";
  });
}
