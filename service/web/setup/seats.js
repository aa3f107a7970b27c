// Seats, and the links that bring players to them.

import { recall, store } from "../keyring.js";
import { button, h, hint, panel } from "../ui/dom.js";
import { ask, dialog, field, text, ticks } from "../ui/forms.js";
import { copy, reporting } from "../ui/notices.js";
import { listed } from "../ui/words.js";

/** @import { Table } from "../table.js" */
/** @import { Schemas } from "../types.js" */

/**
 * The service keeps no token, so a link can be shown again only by the tab that was given it.
 *
 * @param {string} combat
 * @param {{ id: string, token: string }} seat
 */
export function holdSeat(combat, { id, token }) {
  store("sessionStorage", `${combat}/seat/${id}`, token);
}

/** @param {Table} table */
export function seatsPanel(table) {
  const rows = table.state.seats.map((seat) => {
    const who = h(
      "p",
      {},
      h("strong", {}, seat.name),
      " ",
      h("small", {}, listed(seat.combatants.map(table.nameOf)) || "watching"),
    );
    return h(
      "li",
      { class: "spread", "aria-label": seat.name },
      who,
      table.isGm && h("div", { class: "actions" }, seatTools(table, seat)),
    );
  });
  const mine =
    table.token.startsWith(`${table.id}.`) &&
    button(
      "My own link",
      reporting(() => invite(table, table.role, table.token)),
    );
  return panel(
    "Seats",
    rows.length
      ? h("ul", { class: "stack" }, rows)
      : hint("Nobody is seated. Each player gets a link and a QR code of their own."),
    h(
      "div",
      { class: "actions" },
      table.rules && button("Invite a player", () => askToSeat(table), { class: "primary" }),
      mine,
    ),
  );
}

/**
 * @param {Table} table
 * @param {Schemas["SeatView"]} seat
 */
function seatTools(table, { id, name }) {
  const held = () => recall("sessionStorage", `${table.id}/seat/${id}`);
  const reissue = async () =>
    welcome(table, name, await table.combat.command(`seats/${encodeURIComponent(id)}/reissue`));
  const askToReissue = () =>
    ask(`A new link for ${name}`, "Make a new link", reissue, hint("The old link stops working at once."));
  const revoke = () =>
    ask(
      `Revoke the seat of ${name}`,
      "Revoke",
      () => table.combat.revokeSeat(id),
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

/** @param {Table} table */
function askToSeat(table) {
  const name = text({ required: true });
  const fighters = ticks("Acts for", table.cast);
  const seat = async () => welcome(table, name.value, await table.combat.addSeat(name.value, fighters.read()));
  ask(
    "Invite a player",
    "Make a link",
    seat,
    field("Player's name", name),
    fighters.element,
    hint("With no fighter, the seat is a spectator's."),
  );
}

/**
 * @param {Table} table
 * @param {string} name
 * @param {{ id: string, token: string }} seat
 */
function welcome(table, name, seat) {
  holdSeat(table.id, seat);
  return invite(table, name, seat.token);
}

/**
 * @param {Table} table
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
