// The screens outside any combat: signing in, and the operator's list of fights.

import { Clashlog, Forbidden } from "../../clashlog.js";
import { SERVICE, goTo, here, linkTo } from "../address.js";
import { forget, issuerOf, known, placeOf, wellFormed } from "../keyring.js";
import { badge, button, fill, grid, h, hint, panel } from "../ui/dom.js";
import { field, form, submit, text } from "../ui/forms.js";
import { frame } from "../ui/frame.js";
import { reporting } from "../ui/notices.js";
import { title } from "../ui/words.js";

/** @import { Schemas } from "../types.js" */

const reference = () => h("a", { href: "docs" }, "API reference");

const knownFights = () =>
  Object.entries(known())
    .reverse()
    .map(([id, { name, role }]) =>
      h("li", { class: "spread" }, h("a", { href: linkTo(placeOf(id)) }, name), badge(role)),
    );

/** @param {string} [why] */
export function signIn(why) {
  const given = text({ type: "password", required: true, maxlength: 2000 });

  async function enter() {
    const pasted = given.value.trim();
    const link = new URLSearchParams(pasted.split("#")[1]);
    const token = link.get("token") ?? pasted;
    if (link.has("combat") && !link.has("token")) throw new Error("That address signs nobody in. Use your own link.");
    if (!wellFormed(token)) throw new Error("That is neither a link to a fight nor a key.");
    await new Clashlog({ url: SERVICE, token, retries: 0 }).request("GET", "/v1/rulesets");
    // Whoever came by a round's or a contest's link goes on to it, unless the token is another fight's.
    const sought = here();
    goTo([undefined, sought.combat, sought.campaign].includes(issuerOf(token)) ? { ...sought, token } : { token });
  }

  const fights = knownFights();
  return frame(
    h("div", { class: "end" }, reference()),
    form(
      enter,
      { class: "panel welcome" },
      h("h1", {}, "Take your seat"),
      why && h("p", { class: "problem" }, why),
      hint(
        "Players open the link that their game master gives them. To set up a fight, enter the operator key that the service printed as it started.",
      ),
      field("Link or key", given),
      submit("Sign in"),
      fights.length > 0 && [h("h2", { class: "eyebrow" }, "Your fights"), h("ul", { class: "stack" }, fights)],
    ),
  );
}

/** @param {string} detail */
export function trouble(detail) {
  const ways = [
    button("Try again", () => location.reload(), { class: "primary" }),
    h("a", { class: "button", href: "#" }, "Back to the start"),
  ];
  return frame(
    null,
    h(
      "div",
      { class: "panel welcome" },
      h("h1", {}, "That did not open"),
      h("p", { role: "alert" }, detail),
      h("div", { class: "actions" }, ways),
    ),
  );
}

/** @param {string} token */
export async function lobby(token) {
  const client = new Clashlog({ url: SERVICE, token });
  const list = h("div", { class: "stack" });
  /** @type {Schemas["CombatSummary"][]} */
  const combats = [];

  /** @param {number} [after] */
  async function load(after) {
    const { items, next } = await client.combats({ after });
    combats.push(...items);
    fill(
      list,
      combats.length
        ? grid(["Fight", "Game", "Status", "Opened"], combats.map(row))
        : hint("No fight has been opened yet."),
      next !== null &&
        button(
          "Older fights",
          reporting(() => load(next)),
        ),
    );
  }

  await load().catch((error) => {
    if (!(error instanceof Forbidden)) throw error;
    const note = hint("This key opens fights, but may not list them. Only those that this browser knows are here.");
    fill(list, note, h("ul", { class: "stack" }, knownFights()));
  });
  const signOut = () => {
    forget(token);
    location.reload();
  };
  const open = h("a", { class: "button primary", href: linkTo({ view: "new" }) }, "New fight");
  return frame(
    h("div", { class: "end" }, reference(), button("Sign out", signOut, { class: "quiet" })),
    h(
      "div",
      { class: "stack narrow" },
      h("div", { class: "spread" }, h("h1", {}, "Fights"), open),
      panel("Newest first", list),
    ),
  );
}

/** @param {Schemas["CombatSummary"]} combat */
function row(combat) {
  const opened = new Date(combat.opened_at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return [fightLink(combat), title(combat.ruleset), statusBadge(combat), opened];
}

/** @type {(fight: Schemas["CombatSummary"], campaign?: string) => HTMLElement} */
export const fightLink = ({ id, name }, campaign) => h("a", { href: linkTo({ campaign, combat: id }) }, name);

/** @param {Schemas["CombatSummary"]} fight */
export const statusBadge = ({ status, round }) =>
  status === "running" ? badge(`Round ${round}`, "good") : badge(title(status));
