// The Play tab: where the fight stands, what the viewer is asked, and what has just happened.

import { story } from "../review/story.js";
import { addFighter } from "../setup/entrants.js";
import { button, fill, h, hint, panel } from "../ui/dom.js";
import { reporting } from "../ui/notices.js";
import { latest, redraw } from "../ui/regions.js";
import { declared, listed, title } from "../ui/words.js";
import { openFighter } from "./fighter.js";
import { promptList } from "./prompts.js";
import { roster } from "./roster.js";
import { askToAdvance, askToClose, askToUndo } from "./ruling.js";

/** @import { Table } from "../table.js" */
/** @import { Fighter, Phase, Reply, Round, State, View } from "../types.js" */

const PHASES_SHOWN = 4;

/**
 * @param {Table} table
 * @returns {View}
 */
export function playView(table) {
  const standing = h("div", { class: "standing", role: "status" });
  const tools = h("div", { class: "actions", role: "group", "aria-label": "Game master" });
  const fighters = h("div", { class: "roster" });
  const prompts = promptList(table);
  const orders = h("div", { class: "stack" });
  const recent = h("section", { class: "stack recent", "aria-label": "Latest" });

  const drawTools = latest(async () => {
    const timeline = table.rules ? await table.combat.request("GET", "timeline") : null;
    const { status, prompts } = table.state;
    const facts = [status, prompts.length > 0, timeline && [timeline.undo_to !== null, timeline.redo]];
    redraw(tools, facts, () => timeline && toolsFor(table, timeline));
  });

  const drawRecent = latest(async () => {
    const phases = await lastPhases(table);
    redraw(recent, [table.isOpen, phases.map(({ lines }) => lines)], () =>
      phases.length
        ? phases.map((phase) => story(table, phase, { brief: true }))
        : hint("Blows will be told here as they fall."),
    );
  });

  function update() {
    const { state } = table;
    fill(standing, h("h2", {}, momentOf(state)), hint(awaited(table)));
    const open = (/** @type {Fighter} */ fighter) => openFighter(table, fighter);
    fill(fighters, roster(table, state.combatants, { waiting: state.waiting_for, open }));
    prompts.update();
    fill(orders, declarations(table), state.status !== "running" && interlude(table));
    drawTools();
    drawRecent();
  }

  const head = h("div", { class: "spread head" }, standing, tools);
  const moves = h("div", { class: "stack moves" }, prompts.element, orders);
  return { element: h("div", { class: "play" }, head, fighters, moves, recent), update };
}

/** @param {Pick<State, "status" | "round" | "phase" | "winner">} state */
export function momentOf({ status, round, phase, winner }) {
  if (status === "setup") return "Setting up";
  if (status === "running") return `Round ${round} · Phase ${phase}`;
  if (winner) return `Victory for ${winner}`;
  return status === "closed" ? "The fight is over" : "Nobody is left standing";
}

/** @param {Table} table */
function awaited({ state, nameOf }) {
  if (state.status === "closed") return `Closed in round ${state.round}.`;
  if (state.status === "decided") return `Decided in round ${state.round}.`;
  if (state.status === "setup") return "The fight has not begun.";
  const names = state.waiting_for.map(nameOf);
  return `${state.locked ? "Rolling" : title(state.step)}: waiting for ${names.length ? listed(names) : "the game master"}.`;
}

/**
 * @param {Table} table
 * @param {Reply<"timeline">} timeline
 */
function toolsFor(table, { undo_to, redo }) {
  const { status, prompts } = table.state;
  return [
    button("Undo", () => askToUndo(table), { disabled: undo_to === null }),
    button(
      "Redo",
      reporting(() => table.combat.redo({ undo: redo })),
      { disabled: redo === null },
    ),
    status === "running" && button("Stop waiting", () => askToAdvance(table), { disabled: !prompts.length }),
    button("Add fighter", () => addFighter(table)),
  ];
}

/**
 * What has been declared and can still be taken back; at an open table, the others' too.
 *
 * @param {Table} table
 */
function declarations(table) {
  const { combatants, locked, status } = table.state;
  const rows = combatants.flatMap(({ id, yours, declaration, standing_orders }) => {
    const name = table.nameOf(id);
    const orders = Object.values(standing_orders ?? {});
    const said = declaration ? [declaration.maneuvers] : orders;
    if (!said.length) return [];
    const withdraw = button(
      "Withdraw",
      reporting(() => table.combat.withdraw(id)),
      { "aria-label": `Withdraw for ${name}` },
    );
    const what = said.map((maneuvers) => declared(maneuvers, table.nameOf, table.weaponNames(id))).join("; ");
    const text = h(
      "p",
      {},
      h("strong", {}, name),
      `: ${what}`,
      orders.length > 0 && h("small", {}, " · standing order"),
    );
    return h("li", { class: "spread" }, text, yours && !locked && withdraw);
  });
  if (status !== "running") return null;
  if (rows.length) return panel("Declared", h("ul", { class: "stack" }, rows));
  return (
    !table.state.prompts.length &&
    panel("Nothing to do just now", hint("Your move will appear here when it is asked for."))
  );
}

/**
 * Before the first round, and after the last.
 *
 * @param {Table} table
 */
function interlude(table) {
  const go = (/** @type {string} */ view, /** @type {string} */ label) =>
    h("a", { class: "button", href: table.link({ view }) }, label);
  if (table.state.status === "setup") {
    if (!table.isGm) return panel("You have a seat", hint("The fight begins when the game master starts it."));
    const start = button(
      "Start the fight",
      reporting(() => table.combat.start()),
      { class: "primary" },
    );
    return panel(
      "Ready when you are",
      hint("Hand each player a link. You act for everyone else."),
      h("div", { class: "actions" }, start, go("table", "Invite players")),
    );
  }
  const close = table.rules && button("Close the fight", () => askToClose(table), { class: "primary" });
  const note = table.isOpen
    ? "Until it is closed, a round can still be disputed or undone."
    : "The dice seed is revealed, so every roll can be checked.";
  return panel(
    "After the fight",
    hint(note),
    h("div", { class: "actions" }, close, go("review", "Review it"), go("charts", "See the charts")),
  );
}

/**
 * Newest first, reaching back into the round before while this one is young.
 *
 * @param {Table} table
 */
async function lastPhases({ combat, state }) {
  /** @type {Phase[]} */
  const phases = [];
  for (const number of [state.round, state.round - 1]) {
    if (number < 1 || phases.length >= PHASES_SHOWN) break;
    /** @type {Round} */
    const round = await combat.request("GET", `rounds/${number}`);
    phases.push(...round.phases.filter(({ lines }) => lines.length).reverse());
  }
  return phases.slice(0, PHASES_SHOWN);
}
