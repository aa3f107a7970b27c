/** The extension's entry: sitting down with a link or a token, and leaving. */

import { Clashlog, Unauthorized } from "../clashlog.js";
import { sitIn } from "./campaign.js";
import { attempt, complain, part, submitButton } from "./dom.js";
import { sitAt } from "./table.js";
import OBR from "./vendor/sdk.js";

const service = new URL("..", location.href).href;
const signIn = /** @type {HTMLFormElement} */ (part("sign-in"));
let standUp = async () => {};

/**
 * The link is kept in this browser's storage for our own origin, never in anything of the room's.
 * A browser may deny storage to a frame; the player then pastes the link on each visit.
 *
 * @param {(storage: Storage, key: string) => string | null | void} use
 */
function stored(use) {
  try {
    return use(localStorage, `clashlog/owlbear/${OBR.room.id}`);
  } catch {
    return null;
  }
}

/** @param {string} link a link to the table page, or the token in it */
async function sitDown(link) {
  const fragment = new URLSearchParams(link.trim().split("#")[1]);
  // The table page takes the token out of its address, so what is copied from there has none.
  if ((fragment.has("combat") || fragment.has("campaign")) && !fragment.has("token")) {
    throw new Error("That address signs nobody in. On the table page, copy My own link from the Table tab.");
  }
  const token = (fragment.get("token") ?? link).trim();
  const client = new Clashlog({ url: service, token });
  const fail = (/** @type {unknown} */ error) => leave().then(() => complain(error));
  if (token.startsWith("campaign-") || (fragment.has("campaign") && !fragment.has("combat"))) {
    const campaign = client.campaign(fragment.get("campaign") ?? undefined);
    await campaign.read();
    campaign.on("error", fail);
    standUp = sitIn(campaign, fragment.get("combat"));
  } else {
    const combat = client.combat(fragment.get("combat") ?? undefined);
    const state = await combat.refresh();
    combat.on("error", fail);
    const [leaveTable, stopFollowing] = [sitAt(combat, state), combat.follow({ after: state.seq })];
    standUp = () => {
      stopFollowing();
      return leaveTable();
    };
  }
  stored((storage, key) => storage.setItem(key, link));
  [signIn.hidden, part("table").hidden] = [true, false];
  signIn.reset();
}

async function leave() {
  stored((storage, key) => storage.removeItem(key));
  part("table").hidden = true;
  await standUp().catch(complain);
  part("rolls").replaceChildren();
  signIn.hidden = false;
}

async function begin() {
  signIn.append(submitButton("Sit down", () => sitDown(String(new FormData(signIn).get("link")))));
  part("leave").onclick = attempt(leave);
  const link = stored((storage, key) => storage.getItem(key));
  try {
    if (link) await sitDown(link);
  } catch (error) {
    if (error instanceof Unauthorized) await leave();
    complain(error);
  }
  signIn.hidden = !part("table").hidden;
}

if (OBR.isAvailable) OBR.onReady(begin);
else complain(new Error(`This page runs inside Owlbear Rodeo. Add ${service}owlbear/manifest.json there as an extension.`));
