// Setting a fight up: the game, the fighters, the dice and the options.

import { Clashlog } from "../../clashlog.js";
import { SERVICE, goTo } from "../address.js";
import { button, fill, h, panel } from "../ui/dom.js";
import { field, form, select, submit, text } from "../ui/forms.js";
import { frame } from "../ui/frame.js";
import { warn } from "../ui/notices.js";
import { entrant } from "./entrants.js";
import { optionsEditor } from "./sheet.js";

/** @import { Ruleset } from "../types.js" */

/** @param {string} token */
export async function newFight(token) {
  const client = new Clashlog({ url: SERVICE, token });
  /** @type {{ items: { name: string }[] }} */
  const { items } = await client.request("GET", "/v1/rulesets");
  const games = (await Promise.all(items.map(({ name }) => client.ruleset(name)))).map(gameSetup);
  const name = text({ value: "A new fight", required: true });
  const dice = select([
    ["server", "The server rolls"],
    ["table", "We roll at the table"],
  ]);
  const particulars = h("div", { class: "stack" }, games[0].panels);
  let chosen = games[0];

  const choices = games.map((game) => {
    const oninput = () => fill(particulars, (chosen = game).panels);
    const radio = h("input", { type: "radio", name: "game", checked: game === chosen, oninput });
    return h(
      "label",
      { class: "choice" },
      radio,
      h("span", {}, h("h3", {}, game.ruleset.title), h("small", {}, game.ruleset.summary)),
    );
  });

  async function open() {
    const body = { name: name.value, dice: dice.value, ...chosen.read() };
    const { gm_token, warnings } = await client.request("POST", "/v1/combats", { body });
    goTo({ token: gm_token, view: "table" });
    warn(warnings);
  }

  return frame(
    null,
    form(
      open,
      { class: "stack narrow" },
      h("h1", {}, "Set up a fight"),
      panel(
        "Game",
        h("div", { class: "choices" }, choices),
        h("div", { class: "halves" }, field("Name of the fight", name), field("Dice", dice)),
      ),
      particulars,
      h("div", { class: "actions" }, submit("Open the fight"), h("a", { class: "button", href: "#" }, "Cancel")),
    ),
  );
}

/**
 * The part of the form that depends on the game.
 *
 * @param {Ruleset} ruleset
 */
function gameSetup(ruleset) {
  const options = optionsEditor(ruleset);
  const list = h("ol", { class: "stack", "aria-label": "Fighters" });
  /** @type {Set<ReturnType<typeof entrant>>} */
  const entrants = new Set();

  /**
   * @param {string} side
   * @param {string} [preset]
   */
  function add(side, preset) {
    const added = entrant(ruleset, { side, preset });
    const remove = () => {
      entrants.delete(added);
      row.remove();
      more.focus();
    };
    const row = h(
      "li",
      { class: "entry removable" },
      added.element,
      button("×", remove, { class: "quiet", "aria-label": "Remove this fighter" }),
    );
    entrants.add(added);
    list.append(row);
    row.querySelector("input")?.focus();
  }

  const [first, second] = Object.keys(ruleset.presets.fighters);
  const more = button("Add a fighter", () => add("Foes", second));
  add("Party", first);
  add("Foes", second);
  return {
    ruleset,
    panels: [panel("Fighters", list, h("div", { class: "actions" }, more)), panel("Options", options.element)],
    read: () => ({
      ruleset: ruleset.name,
      options: options.changes(),
      combatants: [...entrants].map((it) => it.read()),
    }),
  };
}
