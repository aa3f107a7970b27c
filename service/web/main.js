// Shows the screen that the address asks for.

import { Unauthorized } from "/clashlog.js";
import { here, settleAt } from "./address.js";
import { combatScreen } from "./combat.js";
import { combatOf, forget, hold, operatorKey, tokenFor, wellFormed } from "./keyring.js";
import { lobby, signIn, trouble } from "./setup/lobby.js";
import { newFight } from "./setup/new-fight.js";
import { Table } from "./table.js";
import { fill } from "./ui/dom.js";
import { explain } from "./ui/notices.js";

const screen = /** @type {HTMLElement} */ (document.getElementById("screen"));
let visit = new AbortController();
/** @type {{ table: Table, update: () => void } | null} */
let seated = null;

async function navigate() {
  const { token: given, ...place } = here();
  if (given && !wellFormed(given)) {
    settleAt(place);
    leave();
    return fill(screen, signIn("That link is damaged. Ask for it again."));
  }
  if (given) {
    hold(given);
    place.combat = combatOf(given) ?? place.combat;
    settleAt(place);
  }
  const token = place.combat ? tokenFor(place.combat) : operatorKey();
  if (seated && seated.table.id === place.combat && seated.table.token === token) return seated.update();

  const signal = leave();
  /** @param {unknown} error */
  const fail = (error) => {
    if (signal.aborted) return;
    leave();
    if (error instanceof Unauthorized && token) forget(token);
    fill(screen, error instanceof Unauthorized ? signIn(explain(error)) : trouble(explain(error)));
  };
  try {
    const drawn = await screenAt(place, token, signal, fail);
    if (!signal.aborted) fill(screen, drawn);
  } catch (error) {
    fail(error);
  }
}

/** Ends whatever the last screen had running. */
function leave() {
  visit.abort();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  [visit, seated, document.title] = [new AbortController(), null, "Clashlog"];
  return visit.signal;
}

/**
 * @param {ReturnType<typeof here>} place
 * @param {string | null} token
 * @param {AbortSignal} signal
 * @param {(error: unknown) => void} fail
 */
async function screenAt({ combat, view }, token, signal, fail) {
  if (!token) return signIn(combat && "This browser has no link to that fight yet. Open your own link first.");
  if (!combat) return view === "new" ? newFight(token) : lobby(token);
  const table = await Table.join(token, combat);
  signal.throwIfAborted();
  const { element, update } = combatScreen(table);
  seated = { table, update };
  table.combat.on("error", fail);
  signal.addEventListener("abort", table.combat.follow({ after: table.state.seq }));
  return element;
}

addEventListener("hashchange", navigate);
navigate();
