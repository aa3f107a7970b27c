/** The popover of one who is seated, and the labels on the map, kept in step with the combat. */

/** @import { Combat } from "../js/clashlog.js" */
/** @import { CombatEvent, Fighter, Reply, State } from "../js/types.js" */

import { button, complain, make, part } from "./dom.js";
import { formFor, nameOf } from "./prompts.js";
import { announceRolls, offerRolls, withdrawRolls } from "./rolls.js";
import { gridOf, healthOf, label, linkSelected, placesOf, tokensOf } from "./scene.js";
import OBR from "./vendor/sdk.js";

const RESULTS_SHOWN = 8;

/**
 * The caller follows the combat, or its campaign.
 *
 * @param {Combat} combat
 * @param {State} first
 * @returns {() => Promise<void>} leaves the table
 */
export function sitAt(combat, first) {
  /** @type {Map<string, HTMLElement>} */
  let forms = new Map();
  let seated = true;
  let turn = Promise.resolve();
  // The SDK answers in its own time. Taking turns keeps an older drawing from landing on a newer one.
  const inTurn = (/** @type {() => Promise<void>} */ work) => {
    turn = turn.then(() => (seated ? work() : undefined)).catch(complain);
  };
  const now = () => combat.state ?? first;

  async function draw() {
    const tokens = await tokensOf(now());
    const state = now();
    part("name").textContent = state.name;
    part("moment").textContent = combat.connection === "reconnecting" ? "Reconnecting…" : momentOf(state);
    show("fighters", state.combatants.map((fighter) => rowFor(combat, state, fighter, tokens.has(fighter.id))));
    show("tools", state.viewer === "gm" && state.status !== "closed" ? toolsFor(state) : []);
    // A form that is half filled in outlives other players' declarations.
    const keys = state.prompts.map((prompt) => JSON.stringify(prompt));
    forms = new Map(keys.map((key, i) => [key, forms.get(key) ?? formFor(combat, state, state.prompts[i])]));
    const wanted = [...forms.values()];
    for (const form of part("prompts").querySelectorAll("form")) if (!wanted.includes(form)) form.remove();
    part("prompts").append(...wanted.filter((form) => !form.isConnected));
    const rollers = state.combatants.filter(({ yours }) => yours).map(({ id }) => ({ id, name: nameOf(state, id) }));
    if (state.status === "closed") withdrawRolls();
    else offerRolls(combat, rollers);
    await label(state.combatants, tokens);
    await OBR.action.setBadgeText(state.prompts.length ? String(state.prompts.length) : undefined);
  }

  /** @param {State} state */
  function toolsFor({ status }) {
    return [
      button("Take positions from the map", () => takePositions(combat, now())),
      status === "setup" ? button("Start", () => combat.start()) : button("Undo", () => combat.undo()),
      ...(status === "running" ? [button("Stop waiting", () => combat.advance(now().prompts))] : []),
    ];
  }

  /** @param {CombatEvent[]} events */
  async function report(events) {
    /** @type {Reply<"contests">["items"]} */
    const contests = [];
    for (const round of [now().round - 1, now().round].filter((number) => number > 0)) {
      for await (const contest of combat.items("contests", { round, voided: false })) contests.push(contest);
    }
    const latest = contests.slice(-RESULTS_SHOWN);
    show("results", latest.map(({ explanation }) => make("li", {}, explanation)).reverse());
    for (const { id, explanation } of latest) {
      if (events.some(({ seq }) => String(seq) === id)) await OBR.notification.show(explanation);
    }
  }

  const redraw = () => inTurn(draw);
  const stops = [
    combat.on("state", redraw),
    combat.on("connection", redraw),
    combat.on("events", (events) => {
      if (events.some(({ type }) => ["contested", "undone", "redone"].includes(type))) inTurn(() => report(events));
      inTurn(() => announceRolls(combat, events));
    }),
    OBR.scene.items.onChange(redraw),
    OBR.scene.onReadyChange(redraw),
  ];
  redraw();
  inTurn(() => report([]));

  return async () => {
    seated = false;
    for (const stop of stops) stop();
    await turn;
    for (const id of ["fighters", "tools", "prompts", "results"]) part(id).replaceChildren();
    withdrawRolls();
    await label([], new Map());
    await OBR.action.setBadgeText(undefined);
  };
}

/**
 * Leaves alone what has not changed, so that a button keeps its focus.
 *
 * @type {(id: string, children: HTMLElement[]) => void}
 */
function show(id, children) {
  const shown = part(id).children;
  const same = shown.length === children.length && children.every((child, i) => child.isEqualNode(shown[i]));
  if (!same) part(id).replaceChildren(...children);
}

/** @param {State} state */
function momentOf(state) {
  if (state.status === "setup") return "Not started yet.";
  if (state.status !== "running") return state.winner ? `The fight is over: ${state.winner} wins.` : "The fight is over.";
  const awaited = state.waiting_for.map((id) => nameOf(state, id)).join(", ");
  return `Round ${state.round}, phase ${state.phase}.${awaited && ` Waiting for ${awaited}.`}`;
}

/** @type {(combat: Combat, state: State, fighter: Fighter, linked: boolean) => HTMLElement} */
function rowFor(combat, state, fighter, linked) {
  const { id, hp, max_hp } = fighter;
  const name = nameOf(state, id);
  const about = make("span", {}, make("strong", {}, name), " ", make("span", { className: "quiet" }, healthOf(fighter)));
  const link = state.viewer === "gm" && button(linked ? "Relink" : "Link", () => linkSelected(state, fighter));
  const mayWithdraw = fighter.yours && fighter.ready && !state.locked;
  const withdraw = mayWithdraw && button("Withdraw", () => combat.withdraw(id));
  const row = make(
    "li",
    { ariaLabel: name },
    make("div", { className: "row" }, about, make("span", { className: "row" }, withdraw, link)),
    hp !== null && max_hp !== null && make("meter", { max: max_hp, value: hp, ariaLabel: "HP" }),
  );
  row.dataset.combatant = id;
  return row;
}

/** @type {(combat: Combat, state: State) => Promise<void>} */
async function takePositions(combat, state) {
  const places = await placesOf(state);
  const items = state.combatants.flatMap(({ id, position: was, radius: size = 0 }) => {
    const place = places.get(id);
    if (!place) return [];
    const position = place.position.x !== was?.x || place.position.y !== was?.y ? place.position : undefined;
    const radius = place.radius !== size ? place.radius : undefined;
    return position || radius !== undefined ? { combatant: id, position, radius } : [];
  });
  const grid = await gridOf();
  /** @type {any} The contract leaves a correction's options untyped. */
  const options = grid === (state.options.grid ?? null) ? undefined : { grid };
  if (items.length || options) await combat.correct({ reason: "Positions from the map", items, options });
}
