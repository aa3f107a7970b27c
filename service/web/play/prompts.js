// All that the viewer is asked: declarations, table dice, and claims to rule on.

import { button, fill, h, hint } from "../ui/dom.js";
import { diceBoxes, form, submit, text, ticks } from "../ui/forms.js";
import { notify, reporting } from "../ui/notices.js";
import { counted, notation, title, words } from "../ui/words.js";
import { Declaring, declare } from "./declaring.js";

/** @import { Table } from "../table.js" */
/** @import { ClaimPrompt, Prompt, RollPrompt } from "../types.js" */
/** @typedef {{ card: HTMLElement, declaring?: Declaring }} Asked */

/**
 * A prompt's card lasts as long as its id, so another player's move never disturbs it.
 *
 * @param {Table} table
 */
export function promptList(table) {
  const element = h("div", { class: "stack prompts", tabindex: -1 });
  const together = h("div", { class: "actions together" });
  /** @type {Map<string, Asked>} */
  let asked = new Map();
  const declarings = () =>
    [...asked.values()].flatMap(({ declaring }) => declaring ?? []).filter((it) => !table.playerFor(it.draft.prompt));

  /**
   * @param {Prompt} prompt
   * @returns {Asked}
   */
  function ask(prompt) {
    const declaring = prompt.kind === "declare" ? new Declaring(table, prompt, drawTogether) : undefined;
    const body =
      prompt.kind === "roll" ? rollForm(table, prompt) : prompt.kind === "claim" ? claimForm(table, prompt) : null;
    const copy = declaring && button("Copy to allies", () => copyToAllies(declaring), { class: "quiet copy" });
    const skip =
      table.isGm &&
      prompt.kind === "roll" &&
      !prompt.requested &&
      button(
        "Let the server roll",
        reporting(() => table.combat.advance([prompt])),
        { class: "quiet" },
      );
    const [name, other] = [table.nameOf(prompt.combatant), table.playerFor(prompt)];
    const answer = declaring?.element ?? body;
    const content = other
      ? h(
          "details",
          {},
          h("summary", {}, h("strong", {}, name), ` is waiting for ${other}. Step in`),
          h("div", { class: "stack" }, answer, skip),
        )
      : [h("div", { class: "spread" }, h("h2", {}, name), copy, skip), answer];
    const hue = table.hueOf(table.fighter(prompt.combatant)?.side);
    return { card: h("section", { class: ["panel prompt", other && "theirs"], "--hue": hue }, content), declaring };
  }

  /** @param {Declaring} source */
  function alliesOf(source) {
    const side = (/** @type {Declaring} */ it) => table.fighter(it.draft.prompt.combatant)?.side;
    return declarings().filter((it) => it !== source && side(it) === side(source));
  }

  /** @param {Declaring} source */
  function copyToAllies(source) {
    const able = alliesOf(source).filter((ally) => ally.draft.allows(source.draft.maneuvers));
    for (const ally of able) ally.take(source.draft.maneuvers);
    notify(
      able.length ? `Copied to ${counted(able.length, "fighter")}.` : "No ally can do that.",
      able.length ? "good" : "bad",
    );
  }

  function drawTogether() {
    const all = declarings();
    const chosen = all.filter(({ draft }) => draft.answerable);
    const repeaters = all.filter(({ last }) => last);
    const repeat = () => repeaters.forEach((it) => it.take(it.last ?? []));
    for (const { card, declaring } of asked.values()) {
      const useful = declaring?.draft.maneuvers.length && alliesOf(declaring).length;
      card.querySelector(".copy")?.toggleAttribute("hidden", !useful);
    }
    together.hidden = all.length < 2;
    fill(
      together,
      hint(`${chosen.length} of ${counted(all.length, "fighter")} can declare`),
      repeaters.length > 1 && button("Same again for all", repeat),
      button(
        "Declare together",
        reporting(() => declare(table, chosen)),
        { class: "primary", disabled: !chosen.length },
      ),
    );
  }

  function update() {
    const { prompts } = table.state;
    const keyOf = (/** @type {Prompt} */ prompt) => `${prompt.id} ${table.playerFor(prompt)}`;
    const ownFirst = [...table.asked, ...prompts.filter((prompt) => !table.asked.includes(prompt))];
    asked = new Map(ownFirst.map((prompt) => [keyOf(prompt), asked.get(keyOf(prompt)) ?? ask(prompt)]));
    for (const prompt of prompts) if (prompt.kind === "declare") asked.get(keyOf(prompt))?.declaring?.follow(prompt);
    const answering = element.contains(document.activeElement);
    drawTogether();
    fill(
      element,
      [...asked.values()].map(({ card }) => card),
      together,
    );
    // The next roll is typed straight after the last; no other control takes the focus unasked.
    if (answering && !document.activeElement?.closest("form"))
      element.querySelector(/** @type {"input"} */ (".dice-boxes input"))?.focus();
  }

  return { element, update };
}

/**
 * @param {Table} table
 * @param {RollPrompt} prompt
 */
function rollForm(table, prompt) {
  if (prompt.requested) return requestForm(table, prompt);
  const { element, read } = diceBoxes(prompt.dice);
  const against = prompt.against ? ` against ${table.nameOf(prompt.against)}` : "";
  const at = prompt.effective === null ? "" : `, at ${prompt.effective}`;
  return form(
    () => table.combat.roll(prompt, read()),
    { class: "stack", "aria-label": `Roll ${words(prompt.purpose)} for ${table.nameOf(prompt.combatant)}` },
    h("p", {}, "Roll ", h("strong", {}, notation(prompt.dice)), ` for ${words(prompt.purpose)}${against}${at}.`),
    h("div", { class: "actions" }, element, submit("Enter")),
  );
}

/**
 * A free roll that was asked for. Faces are typed as a list, since dice that explode have no fixed number.
 *
 * @param {Table} table
 * @param {RollPrompt} prompt
 */
function requestForm(table, prompt) {
  const { id, combatant, expression, label, against, needs, succeeds } = prompt;
  const byHand = expression && table.fighter(combatant)?.dice === "table";
  const typed = text({ "aria-label": "Faces", placeholder: "Faces, if you roll real dice" });
  const faces = () => typed.value.match(/-?\d+/g)?.map(Number);
  const terms = [
    label && ` for “${label}”`,
    against && ` against ${table.nameOf(against)}`,
    needs && `, needing ${words(succeeds ?? "")} ${needs}`,
  ];
  const decline = reporting(() => table.combat.declineRolls([prompt]));
  return form(
    () => table.combat.freeRoll({ prompt: id, faces: faces() }),
    { class: "stack", "aria-label": `Free roll for ${table.nameOf(combatant)}` },
    h("p", {}, "Roll ", h("strong", {}, expression ?? "blind"), terms.filter(Boolean).join(""), "."),
    h("div", { class: "actions" }, byHand && typed, submit("Roll"), button("Decline", decline, { class: "quiet" })),
  );
}

/**
 * @param {Table} table
 * @param {ClaimPrompt} prompt
 */
function claimForm(table, prompt) {
  const allowed = ticks(
    "Claims that count",
    prompt.claims.map((claim) => [claim, title(claim)]),
    prompt.claims,
  );
  const struck = () => prompt.claims.filter((claim) => !allowed.read().includes(claim));
  return form(
    () => table.combat.command("claims", { prompt: prompt.id, strike: struck() }),
    { class: "stack", "aria-label": `Claims of ${table.nameOf(prompt.combatant)}` },
    allowed.element,
    h("div", { class: "actions" }, submit("Rule"), hint("Untick a claim to strike it.")),
  );
}
