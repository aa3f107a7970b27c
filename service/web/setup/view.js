// The Table tab: who sits here, by which rules, with which dice, and where the fight goes next.

import { goTo } from "../address.js";
import { forget } from "../keyring.js";
import { askToClose } from "../play/ruling.js";
import { ruleText } from "../review/rules.js";
import { button, download, fill, h, hint, panel } from "../ui/dom.js";
import { ask, dialog, field, form, submit, text } from "../ui/forms.js";
import { notify, reporting } from "../ui/notices.js";
import { redraw } from "../ui/regions.js";
import { plain, title } from "../ui/words.js";
import { holdSeat, seatsPanel } from "./seats.js";
import { optionsEditor } from "./sheet.js";

/** @import { Table } from "../table.js" */
/** @import { View } from "../types.js" */

/**
 * @param {Table} table
 * @returns {View}
 */
export function tableView(table) {
  const [people, game] = [h("div", { class: "stack" }), h("div", { class: "stack" })];
  function update() {
    const { seats, status, options, commitment, combatants } = table.state;
    redraw(people, [seats, status, combatants.map(({ name }) => name)], () => [seatsPanel(table), fightPanel(table)]);
    redraw(game, [options, commitment, table.isOpen], () => [rulesPanel(table), dicePanel(table)]);
  }
  return { element: h("div", { class: "halves" }, people, game), update };
}

/** @param {Table} table */
function fightPanel(table) {
  async function start() {
    await table.combat.start();
    goTo({ campaign: table.within?.id, combat: table.id });
  }
  async function save() {
    const log = await table.client.send("GET", `/v1/combats/${table.id}/export`);
    download(`${table.id}.jsonl`, await log.blob());
  }
  function leave() {
    forget(table.token);
    goTo({});
  }
  const setup = table.state.status === "setup";
  const warning = hint("This browser forgets its link to the fight. You will need the link to come back.");
  return panel(
    "This fight",
    h(
      "div",
      { class: "actions" },
      table.isGm && setup && button("Start the fight", reporting(start), { class: "primary" }),
      button("Download the log", reporting(save)),
      h("a", { class: "button", href: "verify.html", target: "_blank" }, "Verify a log"),
      table.isGm &&
        !setup &&
        button("Next fight", () =>
          askToBranch(table, "next", "The survivors go on with their wounds, and the seats with them."),
        ),
      table.rules && button("Close the fight", () => askToClose(table)),
      button("Sign out", () => ask("Sign out", "Sign out", leave, warning)),
    ),
  );
}

/**
 * @param {Table} table
 * @param {"next" | "fork"} route
 * @param {string} note
 * @param {number} [at]
 */
export function askToBranch(table, route, note, at) {
  const name = text({ value: table.state.name, required: true });
  const within = route === "next" && table.within;
  const keepsLinks = route === "next" && table.state.campaign;
  async function open() {
    const { id, gm_token, seats } = await table.combat.command(route, { name: name.value, at });
    for (const seat of seats) holdSeat(id, seat);
    goTo(within ? { campaign: within.id, combat: id, view: "table" } : { token: gm_token, view: "table" });
  }
  ask(
    route === "next" ? "Next fight" : "Branch off",
    "Open it",
    open,
    hint(`${note} ${keepsLinks ? "Players keep their campaign links." : "Everyone gets a new link."}`),
    field("Name", name),
  );
}

/** @param {Table} table */
function rulesPanel(table) {
  const { ruleset, state } = table;
  const options = Object.entries(state.options).flatMap(([name, value]) => [
    h("dt", {}, title(name)),
    h("dd", {}, plain(value)),
  ]);
  function change() {
    const [editor, reason] = [optionsEditor(ruleset, table.state.options), text({ required: true })];
    const send = () => table.combat.command("corrections", { options: editor.changes(), reason: reason.value });
    ask("Change the options", "Change", send, editor.element, field("Reason", reason, "Players see it."));
  }
  const tools = [button("Look up a rule", () => openBook(table)), table.rules && button("Change the options", change)];
  return panel(
    ruleset.title,
    hint(ruleset.credit),
    h("dl", { class: "facts" }, options),
    h("div", { class: "actions" }, tools),
  );
}

/** @param {Table} table */
function openBook({ ruleset }) {
  const [sought, found] = [text({ type: "search" }), h("div", { class: "stack" })];
  const search = () => {
    const rules = ruleset.rules.filter(({ id, title, text }) =>
      `${id} ${title} ${text}`.toLowerCase().includes(sought.value.toLowerCase()),
    );
    fill(
      found,
      rules.length
        ? rules.map((rule) =>
            h("div", { class: "entry" }, h("h3", {}, `${rule.id} ${title(rule.title)}`), ruleText(rule)),
          )
        : hint("No rule says that."),
    );
  };
  sought.oninput = search;
  search();
  dialog(ruleset.title, h("div", { class: "stack" }, field("Search", sought), found));
}

/** @param {Table} table */
function dicePanel(table) {
  const entropy = text({ required: true });
  async function mix() {
    await table.combat.command("entropy", { entropy: entropy.value });
    entropy.value = "";
    notify("Mixed into all dice to come.");
  }
  const note = hint(
    "Every roll so far can then be checked in the log, and a new seed takes over. An undo past this point rolls fresh dice.",
  );
  const reveal = () => ask("Reveal the seed", "Reveal", () => table.combat.command("seed"), note);
  return panel(
    "Fair dice",
    hint(
      "The server's dice come from a seed whose hash it published beforehand. Mix in words of your own, and it cannot have picked the seed to suit them.",
    ),
    h("code", { "aria-label": "Hash of the seed" }, table.state.commitment),
    table.isOpen &&
      form(
        mix,
        { class: "fields" },
        field("Any words", entropy),
        submit("Mix in", { class: null }),
        table.isGm && button("Reveal the seed", reveal),
      ),
  );
}
