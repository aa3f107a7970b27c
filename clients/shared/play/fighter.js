// Fighters as cards: health, conditions, effects, and whatever else their game shows of them.

import { namesOf } from "../model/table.js";
import { Badge } from "../ui/parts.js";
import { counted, signed, title, words } from "../ui/words.js";
import { html } from "../vendor/preact.js";
import { nameOnSheet, placeOf, wordFor } from "./describe.js";

/** @import { Table } from "../model/table.js" */
/** @import { Fighter } from "../types.js" */
/** @import { Children } from "../vendor/preact.js" */

/** How full the bar is drawn when only the band is known. */
const BANDS = { unhurt: 1, scratched: 0.87, wounded: 0.62, badly_wounded: 0.3, down: 0 };
const MAX_PIPS = 8;
/** In a larger fight, cards leave the traits out. */
const MAX_FULL_CARDS = 12;
/** The fields that every game has. Any other is the game's own, and is shown by its name. */
const COMMON = new Set(
  `id name shown_as side hp max_hp temp_hp health conditions position radius hidden dormant external_id dice bot
   modifier yours ready declaration standing_orders sheet effects counters initiative`.split(/\s+/),
);

/**
 * Fighters by side. They may be those of an earlier state.
 *
 * @param {{ table: Table, fighters: readonly Fighter[], waiting?: readonly string[],
 *   onOpen?: (id: string) => void }} props
 */
export function Roster({ table, fighters, waiting = [], onOpen }) {
  const [names, awaited] = [namesOf(fighters), new Set(waiting)];
  const brief = fighters.length > MAX_FULL_CARDS;
  /** @type {Map<string, Children[]>} */
  const sides = new Map(fighters.map(({ side }) => [side, []]));
  for (const fighter of fighters) {
    const { id, side } = fighter;
    const props = { table, fighter, brief, onOpen, name: names.get(id), awaited: awaited.has(id) };
    sides.get(side)?.push(html`<${FighterCard} key=${id} ...${props} />`);
  }
  return html`<section class="roster ${brief ? "crowded" : ""}" aria-label="Fighters">
    ${[...sides].map(
      ([side, cards]) =>
        html`<div class="side" key=${side} style=${{ "--hue": table.hueOf(side) }}>
          <h2 class="eyebrow">${side}</h2>
          <ul>${cards}</ul>
        </div>`,
    )}
  </section>`;
}

/**
 * @param {{ table: Table, fighter: Fighter, name?: string, awaited?: boolean, brief?: boolean,
 *   onOpen?: (id: string) => void }} props
 */
export function FighterCard({ table, fighter, name = fighter.name, awaited, brief, onOpen }) {
  const heading = onOpen
    ? html`<button type="button" aria-haspopup="dialog" onClick=${() => onOpen(fighter.id)}>${name}</button>`
    : name;
  const [tone, status] = awaited ? ["accent", "Waiting"] : ["good", fighter.ready && !table.state.locked && "Ready"];
  // Of one who is dead, it no longer matters that he is prone.
  const fallen = fighter.conditions.filter((it) => it === "dead");
  return html`<li class="fighter ${fighter.health}" aria-label=${name}>
    <div class="spread">
      <h3>${heading}${fighter.bot && html` <small>bot</small>`}</h3>
      ${status && html`<${Badge} tone=${tone}>${status}<//>`}
    </div>
    <${HealthBar} fighter=${fighter} />
    ${!brief && fighter.health !== "down" && html`<${Traits} table=${table} fighter=${fighter} />`}
    <${Marks} table=${table} fighter=${fallen.length ? { ...fighter, conditions: fallen, effects: [] } : fighter} />
  </li>`;
}

/** @param {{ fighter: Fighter }} props */
export function HealthBar({ fighter: { hp, max_hp, temp_hp, health } }) {
  const isExact = hp !== null && max_hp;
  const share = isExact ? hp / max_hp : BANDS[health];
  const text = isExact ? `${hp} / ${max_hp} HP${temp_hp ? ` + ${temp_hp} temp` : ""}` : title(health);
  const meter = {
    role: "meter",
    "aria-label": "Health",
    "aria-valuenow": Math.round(share * 100),
    "aria-valuetext": text,
  };
  return html`<div class="health ${health}">
    <div class="bar ${isExact ? "" : "vague"}" style=${{ "--share": share }} ...${meter}></div>
    <span>${text}</span>
  </div>`;
}

/**
 * Conditions, effects and the like, as badges.
 *
 * @param {{ table: Table, fighter: Fighter }} props
 */
export function Marks({ table, fighter: { conditions, effects, hidden, dormant, modifier } }) {
  const plain = [hidden && "hidden", dormant && "dormant", modifier && `${signed(modifier)} on the next check`];
  const badges = [
    ...conditions.map((it) => html`<${Badge} tone="warn">${wordFor(table.ruleset, it)}<//>`),
    ...effects.map(({ name, rounds_left: left, secret }) => {
      const text = [name, left && counted(left, "round"), secret && "secret"].filter(Boolean).join(", ");
      return html`<${Badge} tone="accent">${text}<//>`;
    }),
    ...plain.filter(Boolean).map((text) => html`<${Badge}>${text}<//>`),
  ];
  return badges.length ? html`<div class="row marks">${badges}</div>` : null;
}

/**
 * What he holds, his initiative, his counters, and the game's own fields that say something.
 *
 * @param {{ table: Table, fighter: Fighter }} props
 */
export function Traits({ table, fighter }) {
  /** @param {string} id */
  const named = (id) => nameOnSheet(fighter, id) ?? (table.fighter(id) ? table.nameOf(id) : words(id));
  /** @type {(value: any) => string} */
  function shown(value) {
    if (Array.isArray(value)) return value.map(shown).join(", ");
    if (typeof value === "object")
      return Object.entries(value)
        .map(([id, part]) => `${named(id)} ${shown(part)}`)
        .join(", ");
    return typeof value === "string" ? named(value) : String(value);
  }
  /** @type {(label: string, value: Children) => Children} */
  const trait = (label, value) => html`<li><small>${label}</small> ${value}</li>`;
  /** @type {[string, any][]} */
  const own = Object.entries(fighter).filter(([name, value]) => !COMMON.has(name) && value);
  const traits = [
    fighter.initiative !== null && trait("initiative", fighter.initiative),
    ...own.map(([name, value]) => {
      if (value === true) return html`<li>${words(name)}</li>`;
      if (name === "actions") return trait(name, pips(value, named));
      return shown(value) && trait(words(name), shown(value));
    }),
    ...Object.entries(fighter.counters ?? {}).map(([name, count]) => trait(name, count)),
    fighter.position && trait("at", placeOf(fighter.position)),
    fighter.shown_as && trait("seen as", fighter.shown_as),
  ].filter(Boolean);
  return traits.length ? html`<ul class="traits">${traits}</ul>` : null;
}

/**
 * The actions that are left, a row of pips for each pool.
 *
 * @param {unknown} actions a number, or pools of them by name
 * @param {(id: string) => string} named
 */
function pips(actions, named) {
  /** @type {(pool: string, left: unknown) => Children[]} */
  function rows(pool, left) {
    if (typeof left !== "number") return Object.entries(left ?? {}).flatMap(([name, part]) => rows(name, part));
    const use = pool === "general" ? "" : ` ${named(pool)}`;
    const drawn = left > MAX_PIPS ? `${left} ×◆` : "◆".repeat(left);
    return left ? [html`<span class="pips" role="img" aria-label="${left}${use}"><b>${drawn}</b>${use}</span>`] : [];
  }
  const all = rows("general", actions);
  return all.length ? all : "none left";
}
