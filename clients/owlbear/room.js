// What a viewer sees in Owlbear outside the popover: labels on the map, the action's badge, and notifications.

import { notify } from "../shared/ui/notices.js";
import { effect, useEffect, useState } from "../shared/vendor/preact.js";
import { label, tokensOf } from "./scene.js";
import OBR from "./vendor/sdk.js";

/** @import { Campaign, Combat } from "../clashlog.js" */
/** @import { CombatEvent } from "../js/types.js" */
/** @import { Table } from "../shared/model/table.js" */

const ANNOUNCED = new Set(["contested", "free_rolled", "roll_revealed"]);
const MAX_ANNOUNCED = 8;

/** @param {unknown} error the SDK rejects with plain objects */
export const complain = (error) => notify(Object(error).message ?? "Owlbear Rodeo refused that.", "bad");

/**
 * A queue, which starts each piece of work once the one before it has ended.
 *
 * @param {(error: unknown) => void} onError
 */
export function oneAtATime(onError) {
  let last = Promise.resolve();
  return (/** @type {() => Promise<void>} */ work) => void (last = last.then(work).catch(onError));
}

/** The SDK answers in its own time, and an older drawing must not land on a newer one. */
const inTurn = oneAtATime(complain);

/**
 * Keeps the labels and the badge in step with a fight and the map, and takes them away at the end.
 *
 * @param {Table} table
 * @returns {ReadonlySet<string>} the fighters who have a token
 */
export function useLabels(table) {
  const [linked, setLinked] = useState(new Set());
  useEffect(() => {
    const draw = () =>
      inTurn(async () => {
        const tokens = await tokensOf(table.state);
        setLinked(new Set(tokens.keys()));
        await label(table, tokens);
        await OBR.action.setBadgeText(table.asked.length ? String(table.asked.length) : undefined);
      });
    const stops = [effect(() => table.state && draw()), OBR.scene.items.onChange(draw), OBR.scene.onReadyChange(draw)];
    return () => {
      for (const stop of stops) stop();
      inTurn(async () => {
        await label(table, new Map());
        await OBR.action.setBadgeText(undefined);
      });
    };
  }, [table]);
  return linked;
}

/**
 * Announces each new contest and free roll, in the service's own words.
 *
 * @param {Combat | Campaign} log
 */
export function useAnnouncements(log) {
  /** @param {CombatEvent[]} events */
  async function announce(events) {
    for (const { seq = 1 } of events.filter(({ type }) => ANNOUNCED.has(type)).slice(-MAX_ANNOUNCED)) {
      const { items } = await log.request("GET", "events", { query: { told: true, after: seq - 1, limit: 1 } });
      await OBR.notification.show(items[0].sentence);
    }
  }
  useEffect(() => /** @type {Combat} */ (log).on("events", (events) => inTurn(() => announce(events))), [log]);
}
