// The map: which token is which combatant, where each stands, and the labels over them.

import { wordFor } from "../shared/play/describe.js";
import { words } from "../shared/ui/words.js";
import OBR, { buildLabel } from "./vendor/sdk.js";

/** @import { Table } from "../shared/model/table.js" */
/** @import { Fighter, State } from "../shared/types.js" */
/** @import { Item } from "./vendor/sdk.js" */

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

/** A function from the scene's pixels to metres. */
async function ruler() {
  const [dpi, { parsed, raw }] = await Promise.all([OBR.scene.grid.getDpi(), OBR.scene.grid.getScale()]);
  const unit = METRES_PER_UNIT.find(([name]) => name.test(parsed.unit.trim()));
  if (!unit) throw new Error(`The grid's scale is "${raw}". Give it in m, km, ft or yd.`);
  return (/** @type {number} */ pixels) => Math.round((pixels / dpi) * parsed.multiplier * unit[1] * 1000) / 1000;
}

/**
 * The upright box around each token, by the combatant's id. An item's `position` is only its anchor.
 *
 * @param {Map<string, Item>} tokens
 */
async function boundsOf(tokens) {
  // Asked about several items, the SDK gives one box around them all.
  const boxes = await Promise.all([...tokens.values()].map(({ id }) => OBR.scene.items.getItemBounds([id])));
  return new Map([...tokens].map(([id, token], i) => [id, { token, box: boxes[i] }]));
}

/**
 * The centre and radius of each linked token, in metres, by the combatant's id.
 *
 * @param {State} state
 */
export async function placesOf(state) {
  const tokens = await tokensOf(state);
  if (!tokens.size) throw new Error("No token on this map is linked to a combatant yet.");
  const [metres, bounds] = await Promise.all([ruler(), boundsOf(tokens)]);
  return new Map(
    [...bounds].map(([id, { token, box }]) => {
      // The box around a turned square is wider than the square.
      const angle = ((token.rotation ?? 0) * Math.PI) / 180;
      const side = Math.min(box.width, box.height) / (Math.abs(Math.cos(angle)) + Math.abs(Math.sin(angle)));
      return [id, { position: { x: metres(box.center.x), y: metres(box.center.y) }, radius: metres(side / 2) }];
    }),
  );
}

/**
 * The map, as the forms for declaring ask it where a fighter has been dragged.
 *
 * @param {Table} table
 */
export const mapOf = (table) => ({
  /** @param {string} combatant */
  async placeOf(combatant) {
    const place = (await placesOf(table.state)).get(combatant);
    if (!place) throw new Error(`${table.nameOf(combatant)} has no linked token to move with.`);
    return place.position;
  },
});

/** The side of a square in metres, or null unless the scene has squares and a diagonal step counts as one. */
export async function gridOf() {
  const { grid } = OBR.scene;
  const [type, measurement] = await Promise.all([grid.getType(), grid.getMeasurement()]);
  if (type !== "SQUARE" || !["CHEBYSHEV", "ALTERNATING"].includes(measurement)) return null;
  return (await ruler())(await grid.getDpi());
}

/** @type {(table: Table, fighter: Fighter) => string} */
function healthOf({ ruleset }, { hp, max_hp, health, conditions }) {
  return [hp === null ? words(health) : `${hp}/${max_hp} HP`, ...conditions.map((it) => wordFor(ruleset, it))].join(", ");
}

/**
 * Labels are local items, which Owlbear never sends to the room: each viewer's show what that seat may see.
 *
 * @param {Table} table
 * @param {Map<string, Item>} tokens
 */
export async function label(table, tokens) {
  if (!(await OBR.scene.isReady())) return;
  const [shown, bounds] = await Promise.all([
    OBR.scene.local.getItems((item) => LABEL in item.metadata),
    boundsOf(tokens),
  ]);
  const wanted = table.state.combatants.flatMap((fighter) => {
    const { token, box } = bounds.get(fighter.id) ?? {};
    if (!token || !box) return [];
    const text = healthOf(table, fighter);
    return buildLabel()
      .plainText(text)
      .position({ x: box.center.x, y: box.min.y })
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
