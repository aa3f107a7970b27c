// Seats, and the links that bring players to them.

import { issuerOf, recall, store } from "../keyring.js";
import { nameAmong } from "../table.js";
import { badge, button, h, hint, panel } from "../ui/dom.js";
import { ask, dialog, field, text, ticks } from "../ui/forms.js";
import { copy, reporting } from "../ui/notices.js";
import { listed } from "../ui/words.js";

/** @import { Campaign, Combat } from "../../clashlog.js" */
/** @import { CampaignTable } from "../campaign.js" */
/** @import { Table } from "../table.js" */
/** @import { Character, Schemas } from "../types.js" */

/**
 * The service keeps no token, so a link can be shown again only by the tab that was given it.
 *
 * @param {string} combat
 * @param {{ id: string, token: string }} seat
 */
export function holdSeat(combat, { id, token }) {
  store("sessionStorage", `${combat}/seat/${id}`, token);
}

/**
 * What the panel needs of a fight or a campaign, whose seats differ only in what they call their fighters.
 *
 * @typedef {object} Host
 * @property {Table | CampaignTable} table
 * @property {Combat | Campaign} log
 * @property {{ id: string, name: string, fighters: readonly string[] }[]} seats
 * @property {readonly (readonly [string, string])[]} cast each fighter's id and name
 */

/** @param {Table} table */
export function seatsPanel(table) {
  const seats = table.state.seats.map(({ id, name, combatants }) => ({ id, name, fighters: combatants }));
  return panelOf({ table, log: table.combat, seats, cast: table.cast });
}

/**
 * @param {CampaignTable} table
 * @param {Character[]} characters
 */
export function campaignSeatsPanel(table, characters) {
  const seats = table.state.seats.map(({ id, name, characters }) => ({ id, name, fighters: characters }));
  const party = characters.filter(({ kind }) => kind === "character");
  const cast = party.map(({ id }) => /** @type {const} */ ([id, nameAmong(party, id)]));
  return panelOf({ table, log: table.campaign, seats, cast });
}

/** @param {Host} host */
function panelOf(host) {
  const { table } = host;
  const names = new Map(host.cast);
  const rows = host.seats.map((seat) => {
    const fighters = listed(seat.fighters.map((id) => names.get(id) ?? id)) || "watching";
    const who = h("p", {}, h("strong", {}, seat.name), " ", h("small", {}, fighters));
    const isLent = seat.id.startsWith("cs") && "combat" in table;
    const tools = isLent ? badge("Campaign seat") : h("div", { class: "actions" }, seatTools(host, seat));
    return h("li", { class: "spread", "aria-label": seat.name }, who, table.isGm && tools);
  });
  const mine =
    issuerOf(table.token) &&
    button(
      "My own link",
      reporting(() => invite(table, table.role, table.token)),
    );
  const invitation = "within" in table && table.state.campaign ? "Invite a guest" : "Invite a player";
  return panel(
    "Seats",
    rows.length
      ? h("ul", { class: "stack" }, rows)
      : hint("Nobody is seated. Each player gets a link and a QR code of their own."),
    h(
      "div",
      { class: "actions" },
      table.rules && button(invitation, () => askToSeat(host, invitation), { class: "primary" }),
      mine,
    ),
  );
}

/**
 * @param {Host} host
 * @param {{ id: string, name: string }} seat
 */
function seatTools({ table, log }, { id, name }) {
  const held = () => recall("sessionStorage", `${table.id}/seat/${id}`);
  const reissue = async () => welcome(table, name, await log.reissueSeat(id));
  const askToReissue = () =>
    ask(`A new link for ${name}`, "Make a new link", reissue, hint("The old link stops working at once."));
  const revoke = () =>
    ask(
      `Revoke the seat of ${name}`,
      "Revoke",
      () => log.revokeSeat(id),
      hint("The link stops working, and you act for the seat's fighters."),
    );
  return [
    button(
      "Show link",
      reporting(() => (held() ? invite(table, name, held()) : askToReissue())),
    ),
    button("New link", askToReissue),
    button("Revoke", revoke),
  ];
}

/**
 * @param {Host} host
 * @param {string} heading
 */
function askToSeat({ table, log, cast }, heading) {
  const name = text({ required: true });
  const fighters = ticks("Acts for", cast);
  const seat = async () => welcome(table, name.value, await log.addSeat(name.value, fighters.read()));
  ask(
    heading,
    "Make a link",
    seat,
    field("Player's name", name),
    fighters.element,
    hint("With no fighter, the seat is a spectator's."),
  );
}

/**
 * @param {Host["table"]} table
 * @param {string} name
 * @param {{ id: string, token: string }} seat
 */
function welcome(table, name, seat) {
  holdSeat(table.id, seat);
  return invite(table, name, seat.token);
}

/**
 * @param {Host["table"]} table
 * @param {string} name
 * @param {string} token
 */
async function invite(table, name, token) {
  /** @type {Schemas["Invitation"]} */
  const { link, image, local } = await table.client.request("POST", "/v1/qr", { body: { token } });
  const shown = text({ value: link, readonly: true, onfocus: () => shown.select() });
  const lan = [
    "This link works only on this computer. For phones on your network, start the service with ",
    h("code", {}, "--host 0.0.0.0 --public-url http://YOUR-ADDRESS:PORT"),
    ".",
  ];
  dialog(
    `Link for ${name}`,
    h(
      "div",
      { class: "stack" },
      h("img", { class: "qr", src: image, alt: "The link as a QR code" }),
      field("Link", shown, `Whoever has it sits as ${name}.`),
      h(
        "div",
        { class: "actions" },
        button(
          "Copy the link",
          reporting(() => copy(link)),
          { class: "primary" },
        ),
      ),
      local && hint(lan),
    ),
  );
}
