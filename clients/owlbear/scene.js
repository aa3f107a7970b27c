/** The map: which token is which combatant, where each stands, and the labels over them. */

/** @import { Item } from "./vendor/sdk.js" */
/** @import { Fighter, State } from "../js/types.js" */

import { spoken } from "./dom.js";
import OBR, { buildLabel } from "./vendor/sdk.js";

const LINK = "clashlog/link";
const LABEL = "clashlog/label";

/** @type {[RegExp, number][]} */
const METRES_PER_UNIT = [
  [/^(m|met(re|er)s?)$/i, 1],
  [/^(ft\.?|feet|foot|')$/i, 0.3048],
  [/^(yds?\.?|yards?)$/i, 0.9144],
  [/^km$/i, 1000],
];

/** @type {(item: Item, state: State, fighter: Fighter) => boolean} */
function isLinked(item, state, fighter) {
  const { combat, combatant } = Object(item.metadata[LINK]);
  return combat === state.id && combatant === fighter.id;
}

/**
 * Each combatant's token, by the combatant's id.
 *
 * @param {State} state
 * @returns {Promise<Map<string, Item>>}
 */
export async function tokensOf(state) {
  const items = (await OBR.scene.isReady()) ? await OBR.scene.items.getItems() : [];
  const tokens = new Map();
  for (const fighter of state.combatants) {
    const token =
      items.find((item) => isLinked(item, state, fighter)) ?? items.find((item) => item.id === fighter.external_id);
    if (token) tokens.set(fighter.id, token);
  }
  return tokens;
}

/**
 * Everyone in the room can read a token's metadata, so a link holds two ids and nothing else.
 *
 * @param {State} state
 * @param {Fighter} fighter
 */
export async function linkSelected(state, fighter) {
  const selection = (await OBR.player.getSelection()) ?? [];
  if (selection.length !== 1) throw new Error(`Select one token on the map, then link it to ${fighter.name}.`);
  await OBR.scene.items.updateItems(
    (item) => item.id === selection[0] || isLinked(item, state, fighter),
    (items) => {
      for (const item of items) {
        if (item.id === selection[0]) item.metadata[LINK] = { combat: state.id, combatant: fighter.id };
        else delete item.metadata[LINK];
      }
    },
  );
}

/**
 * Where each linked token stands, in metres, by the combatant's id.
 *
 * @param {State} state
 */
export async function positionsOf(state) {
  const tokens = await tokensOf(state);
  if (!tokens.size) throw new Error("No token on this map is linked to a combatant yet.");
  const [dpi, { parsed, raw }] = await Promise.all([OBR.scene.grid.getDpi(), OBR.scene.grid.getScale()]);
  const unit = METRES_PER_UNIT.find(([name]) => name.test(parsed.unit.trim()));
  if (!unit) throw new Error(`The grid's scale is "${raw}". Give it in m, km, ft or yd.`);
  const metres = (/** @type {number} */ pixels) => Math.round((pixels / dpi) * parsed.multiplier * unit[1] * 1000) / 1000;
  return new Map([...tokens].map(([id, { position }]) => [id, { x: metres(position.x), y: metres(position.y) }]));
}

/** @param {Fighter} fighter */
export function healthOf({ hp, max_hp, health, conditions }) {
  return [hp === null ? spoken(health) : `${hp}/${max_hp} HP`, ...conditions.map(spoken)].join(", ");
}

/**
 * Labels are local items, which Owlbear never sends to the room: each viewer's show what that seat may see.
 *
 * @param {Fighter[]} fighters
 * @param {Map<string, Item>} tokens
 */
export async function label(fighters, tokens) {
  if (!(await OBR.scene.isReady())) return;
  const [shown, dpi] = await Promise.all([
    OBR.scene.local.getItems((item) => LABEL in item.metadata),
    OBR.scene.grid.getDpi(),
  ]);
  const wanted = fighters.flatMap((fighter) => {
    const token = tokens.get(fighter.id);
    if (!token) return [];
    const text = healthOf(fighter);
    return buildLabel()
      .plainText(text)
      .position({ x: token.position.x, y: token.position.y - dpi / 2 })
      .attachedTo(token.id)
      .disableAttachmentBehavior(["ROTATION", "SCALE", "COPY"])
      .visible(token.visible)
      .disableHit(true)
      .metadata({ [LABEL]: `${token.id} ${token.visible} ${text}` })
      .build();
  });
  const notIn = (/** @type {Item[]} */ others) => (/** @type {Item} */ item) =>
    !others.some((other) => other.metadata[LABEL] === item.metadata[LABEL]);
  const [stale, fresh] = [shown.filter(notIn(wanted)), wanted.filter(notIn(shown))];
  if (stale.length) await OBR.scene.local.deleteItems(stale.map((item) => item.id));
  if (fresh.length) await OBR.scene.local.addItems(fresh);
}
