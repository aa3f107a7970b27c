// Drawing no more often than needed: a redrawn region loses what was typed or unfolded in it.

import { fill } from "./dom.js";
import { explain, notify } from "./notices.js";

/** @import { Child } from "./dom.js" */

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Fills `region` anew only if `facts` differ from last time.
 *
 * @param {Element} region
 * @param {unknown} facts
 * @param {() => Child} draw
 */
export function redraw(region, facts, draw) {
  const signature = JSON.stringify(facts);
  if (drawnFrom.get(region) === signature) return;
  drawnFrom.set(region, signature);
  fill(region, draw());
}

/**
 * Runs `load` one at a time. However many calls come meanwhile, one more run follows, and has the last word.
 *
 * @param {() => Promise<unknown>} load
 */
export function latest(load) {
  let [running, again] = [false, false];
  return async () => {
    again = true;
    if (running) return;
    running = true;
    while (again) {
      again = false;
      await load().catch((error) => again || notify(explain(error), "bad"));
    }
    running = false;
  };
}
