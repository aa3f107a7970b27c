// A campaign's screen: its party, its fights and its seats.

import { goTo } from "../address.js";
import { badge, button, fill, h, hint, panel } from "../ui/dom.js";
import { ask, field, number, text, ticks } from "../ui/forms.js";
import { frame } from "../ui/frame.js";
import { reporting } from "../ui/notices.js";
import { latest, redraw } from "../ui/regions.js";
import { title } from "../ui/words.js";
import { fightLink, statusBadge } from "./lobby.js";
import { campaignSeatsPanel } from "./seats.js";

/** @import { CampaignTable } from "../campaign.js" */
/** @import { Character, Schemas } from "../types.js" */

const FIGHTS_A_PAGE = 20;

/** @param {CampaignTable} table */
export async function campaignScreen(table) {
  const [content, heading] = [h("div", { class: "stack narrow" }), h("h1")];
  let wanted = FIGHTS_A_PAGE;

  async function load() {
    const [characters, fights] = await Promise.all([
      first(Infinity, table.campaign.characters()),
      first(wanted + 1, table.campaign.fights({ limit: FIGHTS_A_PAGE + 1 })),
    ]);
    const { name, seats, closed } = table.state;
    fill(heading, name);
    const older = () => {
      wanted += FIGHTS_A_PAGE;
      return load();
    };
    const shown = fights.map(({ id, name, status, round }) => ({ id, name, status, round }));
    redraw(content, [characters, shown, seats, closed], () => [
      partyPanel(characters.filter(({ kind }) => kind === "character")),
      panel(
        "Fights",
        fights.length
          ? h("ul", { class: "stack" }, fights.slice(0, wanted).map(fightRow))
          : hint(table.isGm ? "No fight has been opened yet." : "You will be taken to the first fight when it starts."),
        h(
          "div",
          { class: "actions" },
          table.rules && button("New fight", () => askToOpen(table, characters), { class: "primary" }),
          fights.length > wanted && button("Older fights", reporting(older)),
        ),
      ),
      campaignSeatsPanel(table, characters),
    ]);
  }

  /** @param {Schemas["CombatSummary"]} fight */
  const fightRow = (fight) => h("li", { class: "spread" }, fightLink(fight, table.id), statusBadge(fight));

  await load();
  table.campaign.on("state", latest(load));
  document.title = `${table.state.name} · Clashlog`;
  return frame([heading, h("div", { class: "end" }, badge(table.role))], content);
}

/** @param {Character[]} party */
function partyPanel(party) {
  const rows = party.map(({ name, hp, max_hp, conditions, fight }) =>
    h(
      "li",
      { class: "spread", "aria-label": name },
      h("p", {}, h("strong", {}, name), " ", h("small", {}, conditions.map(title).join(", "))),
      badge(fight ? "In a fight" : `${hp} / ${max_hp} HP`, !fight && hp < max_hp ? "warn" : undefined),
    ),
  );
  return panel("Party", rows.length ? h("ul", { class: "stack" }, rows) : hint("There are no characters to show."));
}

/**
 * @param {CampaignTable} table
 * @param {Character[]} all
 */
function askToOpen(table, all) {
  const name = text({ required: true });
  const free = all.filter(({ kind, fight }) => kind === "character" && !fight);
  const party = ticks(
    "Party",
    free.map(({ id, name }) => [id, name]),
    free.filter(({ conditions }) => !conditions.includes("dead")).map(({ id }) => id),
  );
  const creatures = all
    .filter(({ kind }) => kind === "creature")
    .map((creature) => ({ creature, count: number({ min: 0, placeholder: "0" }) }));

  async function open() {
    const foes = creatures
      .filter(({ count }) => count.valueAsNumber > 0)
      .map(({ creature, count }) => ({ from: creature.id, count: count.valueAsNumber }));
    const combatants = [...party.read().map((id) => ({ from: id })), ...foes];
    const fight = await table.campaign.open({ name: name.value, combatants });
    goTo({ campaign: table.id, combat: fight.id, view: "table" });
  }
  const counts = h(
    "div",
    { class: "fields" },
    creatures.map(({ creature, count }) => field(creature.name, count)),
  );
  const note = hint("Say how many of each creature. Players see the fight once you start it.");
  ask("New fight", "Open it", open, field("Name", name), party.element, counts, note);
}

/**
 * @template T
 * @param {number} count
 * @param {AsyncIterable<T>} items
 */
async function first(count, items) {
  const taken = [];
  for await (const item of items) if (taken.push(item) === count) break;
  return taken;
}
