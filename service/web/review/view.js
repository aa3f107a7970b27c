// The Review tab: any moment of the fight, through any seat's eyes, and the round that it lies in.

import { here, settleAt } from "../address.js";
import { roster } from "../play/roster.js";
import { askToUndo } from "../play/ruling.js";
import { momentOf } from "../play/view.js";
import { askToBranch } from "../setup/view.js";
import { button, fill, h, hint } from "../ui/dom.js";
import { field, select } from "../ui/forms.js";
import { copy, explain, notify, reporting } from "../ui/notices.js";
import { latest, redraw } from "../ui/regions.js";
import { askToDispute, disputeCard } from "./disputes.js";
import { scrubber } from "./scrubber.js";
import { story } from "./story.js";
import { openWhatIf } from "./what-if.js";

/** @import { Table } from "../table.js" */
/** @import { Dispute, Phase, Reply, Round, View } from "../types.js" */

/**
 * @param {Table} table
 * @returns {View}
 */
export function reviewView(table) {
  /** @type {Reply<"timeline">} */
  let timeline;
  /**
   * The seq on show; null follows the present.
   *
   * @type {number | null}
   */
  let at = null;
  /** The address as last heeded, and the round that `told` holds. */
  let [heeded, loaded] = ["", ""];

  const eyes = select([], null, { oninput: () => draw() });
  const slider = scrubber(scrubTo);
  const moment = h("div", { class: "standing" });
  const steps = h("div", { class: "actions" });
  const fighters = h("div", { class: "roster", "aria-label": "Fighters at that moment" });
  const disputes = h("div", { class: "stack" });
  const told = h("div", { class: "stack" });

  const roundAt = (/** @type {number} */ seq) => timeline.legs.findLast((leg) => leg.seq <= seq)?.round ?? 0;

  /**
   * Where a round was last played to.
   *
   * @param {number} round
   */
  function endOf(round) {
    const index = timeline.legs.findLastIndex((leg) => leg.round === round);
    return index < 0 ? undefined : (timeline.legs[index + 1]?.seq ?? timeline.seq + 1) - 1;
  }

  /** @param {number} seq */
  function scrubTo(seq) {
    at = seq < timeline.seq ? seq : null;
    settleAt({ combat: table.id, view: "review", round: at === null ? undefined : roundAt(at) });
    heeded = location.hash;
    draw();
  }

  /** Goes to the round or the contest that the address names. */
  async function heed() {
    const { round, contest } = here();
    heeded = location.hash;
    at = null;
    try {
      const number = contest
        ? (await table.combat.request("GET", `contests/${encodeURIComponent(contest)}`)).round
        : round;
      if (number !== undefined) at = endOf(Number(number)) ?? null;
      if (number !== undefined && at === null) throw new Error(`Round ${number} has not been played.`);
    } catch (error) {
      notify(explain(error), "bad");
    }
  }

  const draw = latest(async () => {
    if (timeline?.seq !== table.state.seq) await catchUp();
    const arriving = heeded !== location.hash;
    if (arriving) await heed();
    const [seq, as] = [at ?? timeline.seq, eyes.value || undefined];
    const number = roundAt(seq);
    const wanted = [number, as, timeline.seq].join();
    const [then, round] = await Promise.all([
      table.combat.stateAt({ at: seq, as }),
      wanted !== loaded && table.combat.request("GET", `rounds/${number}`, { query: { as } }),
    ]);
    if (round) fill(told, roundStory(table, round));
    loaded = wanted;
    const undone = timeline.undos.some((undo) => undo.to < seq && seq < undo.seq);
    const where = `Event ${seq} of ${timeline.seq}${undone ? ", since undone" : ""}`;
    fill(moment, h("h2", {}, momentOf(then)), hint(where));
    slider.show(at ?? timeline.seq, `${momentOf(then)}. ${where}`);
    fill(fighters, roster(table, then.combatants));
    fill(steps, stepButtons(number, seq));
    for (const item of told.querySelectorAll("[data-seq]"))
      item.classList.toggle("ahead", Number(item.getAttribute("data-seq")) > seq);
    pointOut(told, here().contest, arriving);
  });

  async function catchUp() {
    const [newer, { items }] = await Promise.all(
      ["timeline", "disputes"].map((route) => table.combat.request("GET", route)),
    );
    slider.draw((timeline = newer));
    redraw(disputes, [items, table.rules], () => disputeCards(table, items));
    const { seats } = table.state;
    redraw(eyes, seats, () =>
      [{ id: "", name: "The game master" }, ...seats].map(({ id, name }) =>
        h("option", { value: id, selected: id === eyes.value }, name),
      ),
    );
  }

  /**
   * @param {number} round
   * @param {number} seq
   */
  function stepButtons(round, seq) {
    /** @type {(label: string, name: string, to?: number) => HTMLElement} */
    const step = (label, name, to) =>
      button(label, () => to && scrubTo(to), { "aria-label": name, title: name, disabled: !to });
    const note = "A new fight that shares this one's past up to here.";
    return [
      step("‹", "The round before", endOf(round - 1)),
      step("›", "The round after", endOf(round + 1)),
      button("Now", () => scrubTo(timeline.seq), { disabled: at === null }),
      table.isGm && button("Branch off here", () => askToBranch(table, "fork", note, seq)),
    ];
  }

  const controls = h("div", { class: "fields" }, table.isGm && field("As seen by", eyes), steps);
  const head = h("div", { class: "panel head" }, h("div", { class: "spread" }, moment, controls), slider.element);
  return {
    element: h("div", { class: "review" }, head, fighters, h("div", { class: "stack" }, disputes, told)),
    update: draw,
  };
}

/**
 * @param {HTMLElement} told
 * @param {string | undefined} contest
 * @param {boolean} arriving
 */
function pointOut(told, contest, arriving) {
  for (const card of told.querySelectorAll(/** @type {"article"} */ ("[data-contest]"))) {
    if (!card.classList.toggle("linked", card.dataset.contest === contest) || !arriving) continue;
    card.focus({ preventScroll: true });
    card.scrollIntoView({ block: "center" });
  }
}

/**
 * Open ones stand in plain sight; settled ones fold away.
 *
 * @param {Table} table
 * @param {Dispute[]} disputes
 */
function disputeCards(table, disputes) {
  const card = (/** @type {Dispute} */ it) =>
    disputeCard(
      table,
      it,
      reporting(() => openWhatIf(table, it.round, it.id)),
    );
  const settled = disputes.filter(({ ruling }) => ruling);
  return [
    disputes.filter(({ ruling }) => !ruling).map(card),
    settled.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, `Settled disputes (${settled.length})`),
        h("div", { class: "stack" }, settled.map(card)),
      ),
  ];
}

/**
 * @param {Table} table
 * @param {Round} round
 */
function roundStory(table, { round, phases, voided }) {
  const played = round > 0 && phases.length > 0;
  const tools = [
    played && table.isOpen && button("Dispute this round", () => askToDispute(table, { round })),
    played &&
      table.isGm &&
      button(
        "What if…",
        reporting(() => openWhatIf(table, round)),
      ),
    button(
      "Copy link",
      reporting(() => copy(new URL(table.link({ round }), location.href).href)),
    ),
  ];
  const struck = voided.map(({ undo, phases }) =>
    h(
      "section",
      { class: "stack undone", "aria-label": "Undone" },
      h("p", {}, h("strong", {}, `Undone by ${undo.by_name}`), undo.reason && [": ", h("q", {}, undo.reason)]),
      phases.map((phase) => story(table, phase)),
    ),
  );
  const standing = phases
    .filter(({ lines }) => lines.length)
    .map((phase) => story(table, phase, { tools: undoButton(table, phase) }));
  return [
    h(
      "div",
      { class: "spread" },
      h("h2", {}, round ? `Round ${round}` : "Before the fight"),
      h("div", { class: "actions" }, tools),
    ),
    standing.length ? standing : hint("Nothing stands in this round yet."),
    struck,
  ];
}

/**
 * @param {Table} table
 * @param {Phase} phase
 */
function undoButton(table, { round, phase, step }) {
  const ask = async () => {
    const { seq } = await table.combat.stateAt({ round, phase });
    askToUndo(table, { to: seq, what: `round ${round}, phase ${phase}` });
  };
  return table.rules && step !== null && button("Undo to here", reporting(ask), { class: "quiet" });
}
