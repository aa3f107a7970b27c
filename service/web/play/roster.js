// The fighters, side by side: health, conditions, and whatever else their game shows of them.

import { nameAmong, sidesOf } from "../table.js";
import { badge, h } from "../ui/dom.js";
import { counted, plain, signed, title, words } from "../ui/words.js";

/** @import { Table } from "../table.js" */
/** @import { Fighter } from "../types.js" */
/** @typedef {{ waiting?: readonly string[], open?: (fighter: Fighter) => void }} Extras */

/** How full the bar is drawn when only the band is known. */
const BANDS = { unhurt: 1, scratched: 0.87, wounded: 0.62, badly_wounded: 0.3, down: 0 };
const MAX_PIPS = 8;
// The fields that are shown in a way of their own, or not at all. Any other is shown by its name.
const SHARED = new Set(
  `id name side hp max_hp health conditions position hidden dormant external_id dice bot modifier yours ready
   declaration standing_orders sheet effects`.split(/\s+/),
);

/**
 * @param {Table} table
 * @param {readonly Fighter[]} fighters
 * @param {Extras} [extras]
 */
export function roster(table, fighters, extras = {}) {
  return sidesOf(fighters).map((side) =>
    h(
      "section",
      { class: "side", "--hue": table.hueOf(side) },
      h("h2", { class: "eyebrow" }, side),
      h(
        "ul",
        {},
        fighters.filter((it) => it.side === side).map((it) => card(table, it, nameAmong(fighters, it.id), extras)),
      ),
    ),
  );
}

/**
 * @param {Table} table
 * @param {Fighter} fighter
 * @param {string} name
 * @param {Extras} extras
 */
function card(table, fighter, name, { waiting = [], open }) {
  const heading = open ? h("button", { type: "button", onclick: () => open(fighter) }, name) : name;
  const status = waiting.includes(fighter.id) ? badge("Waiting", "accent") : fighter.ready && badge("Ready", "good");
  const marks = [
    ...fighter.conditions.map((condition) => badge(words(condition), "warn")),
    ...fighter.effects.map(({ name, rounds_left }) =>
      badge(rounds_left ? `${name}, ${counted(rounds_left, "round")}` : name, "accent"),
    ),
    fighter.hidden && badge("hidden"),
    fighter.dormant && badge("dormant"),
    fighter.bot && badge(`${fighter.bot} bot`),
    fighter.modifier !== 0 && badge(`${signed(fighter.modifier)} on the next check`),
  ];
  return h(
    "li",
    { class: ["fighter", fighter.health, fighter.yours && "yours"], "aria-label": name },
    h("div", { class: "spread" }, h("h3", {}, heading), status),
    healthBar(fighter),
    h("div", { class: "row" }, marks),
    fighter.health !== "down" && h("ul", { class: "traits" }, traits(table, fighter)),
  );
}

/** @param {Fighter} fighter */
export function healthBar({ hp, max_hp, health }) {
  const exact = hp !== null && max_hp;
  const share = exact ? hp / max_hp : BANDS[health];
  const text = exact ? `${hp} / ${max_hp}` : title(health);
  const meter = {
    role: "meter",
    "aria-label": "Health",
    "aria-valuenow": Math.round(share * 100),
    "aria-valuetext": text,
  };
  return h(
    "div",
    { class: ["health", health] },
    h("div", { class: ["bar", !exact && "vague"], "--share": share, ...meter }),
    h("span", {}, text),
  );
}

/**
 * @param {Table} table
 * @param {Fighter} fighter
 */
export function traits(table, fighter) {
  /** @type {[string, unknown][]} */
  const own = Object.entries(fighter).filter(([name]) => !SHARED.has(name));
  if (fighter.position) own.push(["at", `${fighter.position.x}, ${fighter.position.y} m`]);
  return own
    .filter(([, value]) => value && plain(value) !== "none")
    .map(([name, value]) => {
      if (value === true) return h("li", {}, words(name));
      const label = h("small", {}, words(name));
      if (name === "actions") return h("li", { class: "pools" }, label, h("span", {}, pips(name, value)));
      return h(
        "li",
        {},
        label,
        " ",
        [value]
          .flat()
          .map((part) => (table.fighter(String(part)) ? table.nameOf(String(part)) : plain(part)))
          .join(", "),
      );
    });
}

/**
 * Actions left, a row of pips for each pool.
 *
 * @param {string} pool
 * @param {unknown} left
 * @returns {HTMLElement[]}
 */
function pips(pool, left) {
  if (typeof left !== "number") return Object.entries(left ?? {}).flatMap(([name, part]) => pips(name, part));
  const drawn = left > MAX_PIPS ? `${left} ×◆` : "◆".repeat(left);
  const label = { role: "img", "aria-label": `${left} ${words(pool)}` };
  return left ? [h("span", label, h("b", {}, drawn), pool !== "general" && ` ${words(pool)}`)] : [];
}
