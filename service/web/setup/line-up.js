// The sides of a new fight, each with its fighters.

import { hueAt } from "../../shared/model/table.js";
import { Dialog, DialogButton } from "../../shared/ui/dialog.js";
import { SelectField, TextField } from "../../shared/ui/fields.js";
import { FieldProblem } from "../../shared/ui/form.js";
import { Badge } from "../../shared/ui/parts.js";
import { counted, title } from "../../shared/ui/words.js";
import { html, useEffect, useRef } from "../../shared/vendor/preact.js";
import { newKey } from "../sheet/draft.js";
import { PutBack, Remove, useFocus, useItems } from "../sheet/items.js";
import { EntrantFields } from "./entrant-fields.js";
import { entrantFrom, nameOf, sourceOf } from "./entrant.js";
import { SourcePicker, canFight } from "./picker.js";
import { PARTY, isSameSide, sideInCampaign } from "./sides.js";

/** @import { Clashlog } from "../../clashlog.js" */
/** @import { CampaignTable } from "../../shared/model/campaign.js" */
/** @import { Character, Ruleset } from "../../shared/types.js" */
/** @import { ItemProps } from "../sheet/items.js" */
/** @import { Entrant, Source } from "./entrant.js" */

/** @typedef {{ key: string, name: string, entrants: Entrant[] }} Side */
/** @typedef {{ client: Clashlog, ruleset: Ruleset, campaign: CampaignTable | null, members: readonly Character[] }} Setting */

/**
 * The sides that a fight starts with: every character who can fight, on his own side, and an empty one for the foes.
 *
 * @param {Setting} setting
 * @returns {Side[]}
 */
export function firstSides({ ruleset, members }) {
  const party = members.filter((it) => it.kind === "character" && canFight(it));
  const names = [...new Set([...(party.length ? party.map(({ side }) => side) : [PARTY]), sideInCampaign(members, "creature")])];
  return names.map((name) => {
    const own = party.filter(({ side }) => isSameSide(side, name));
    return { key: name, name: title(name), entrants: own.map((it) => entrantFrom(ruleset, sourceOf(it), name)) };
  });
}

/** @param {readonly Entrant[]} entrants */
export const headcount = (entrants) => entrants.reduce((sum, { count }) => sum + (count ?? 1), 0);

/** @param {{ setting: Setting, sides: Side[], onChange: (sides: Side[]) => void }} props */
export function LineUp({ setting, sides, onChange }) {
  const list = useItems(sides, onChange);
  const entered = new Set(sides.flatMap(({ entrants }) => entrants.map(({ key }) => key)));
  const available = setting.members.filter((it) => canFight(it) && !entered.has(it.id));

  /** @type {(entrant: Entrant, to: string) => void} */
  function move(entrant, to) {
    const kept = (/** @type {Side} */ side) => side.entrants.filter((it) => it !== entrant);
    onChange(sides.map((side) => ({ ...side, entrants: side.key === to ? [...kept(side), entrant] : kept(side) })));
  }

  let first = 0;
  const panels = sides.map((side, index) => {
    const shared = { setting, sides, available, move, index, first };
    first += side.entrants.length;
    return html`<${SidePanel} key=${side.key} ...${shared} ...${list.propsOf(side)} />`;
  });
  const add = () => list.add({ key: newKey(), name: `Side ${sides.length + 1}`, entrants: [] });
  return html`${panels}
    <div class="row">
      <button type="button" class="quiet link" ref=${list.adder} onClick=${add}>Add another side</button>
    </div>`;
}

/**
 * @param {{ setting: Setting, sides: Side[], available: Character[], move: (entrant: Entrant, to: string) => void,
 *   index: number, first: number } & ItemProps<Side>} props `first` is the place of its first fighter in the request
 */
function SidePanel({ setting, sides, available, move, index, first, item: side, isNew, onChange, onRemove }) {
  const element = useFocus(isNew);
  const list = useItems(side.entrants, (entrants) => onChange({ ...side, entrants }));
  const called = side.name.trim() || `Side ${index + 1}`;
  const choices = sides.map(({ key, name }) => [key, name]);

  /** @param {() => void} close */
  function picker(close) {
    /** @param {Source} source */
    function onPick(source) {
      close();
      list.add(entrantFrom(setting.ruleset, source, side.name));
    }
    return html`<${Dialog} title="Add to ${called}" wide onClose=${close}>
      <${SourcePicker} ruleset=${setting.ruleset} members=${available} onPick=${onPick} />
    <//>`;
  }

  const rows = side.entrants.map(
    (entrant, at) =>
      html`<${Row} key=${entrant.key} setting=${setting} path="combatants[${first + at}]" ...${list.propsOf(entrant)}>
        <${SelectField} label="Side" value=${side.key} choices=${choices}
          onValue=${(/** @type {string} */ to) => move(entrant, to)} />
      <//>`,
  );
  const isElsewhere = sides.some(({ entrants }) => entrants.some(({ key }) => key === list.removed?.key));
  const rename = (/** @type {string} */ name) => onChange({ ...side, name });
  const markAdder = (/** @type {Element | null} */ row) => void (list.adder.current = row?.querySelector("button") ?? null);
  const style = { "--hue": hueAt(index) };
  return html`<section class="panel side-panel" aria-label=${called} style=${style} ref=${element}>
    <div class="side-head">
      <${TextField} label="Name of the side" name="sides[${index}]" value=${side.name} onValue=${rename} />
      ${rows.length > 0 && html`<small>${counted(headcount(side.entrants), "fighter")}</small>`}
      ${!rows.length && sides.length > 2 && html`<${Remove} what=${called} onClick=${onRemove} />`}
    </div>
    <ul class="stack sheet-cards">${rows}</ul>
    ${!isElsewhere && html`<${PutBack} list=${list} nameOf=${nameOf} />`}
    <div class="row" ref=${markAdder}>
      <${DialogButton} label="Add to ${called}">${picker}<//>
    </div>
  </section>`;
}

/** @param {{ setting: Setting, path: string, children?: unknown } & ItemProps<Entrant>} props */
function Row({ setting: { client, ruleset, campaign, members }, path, item: entrant, isNew, onChange, onRemove, children }) {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  const { kind, id } = entrant.source;
  // What is most likely typed next: how many of a creature there are, or else the name.
  useEffect(() => {
    const input = isNew ? element.current?.querySelectorAll("input")[kind === "creature" ? 1 : 0] : null;
    input?.focus();
    input?.select();
  }, []);
  const member = kind === "character" ? members.find((it) => it.id === id) : undefined;
  const seat = member && campaign?.state.seats.find(({ characters }) => characters.includes(id))?.name;
  return html`<li aria-label=${nameOf(entrant)} data-field=${path} ref=${element}>
    <div class="stack">
      <${EntrantFields} ...${{ client, ruleset, entrant, onChange, path, seat }} offersSeat>${children}<//>
      ${member && html`<${State} member=${member} />`}
      <${FieldProblem} name=${path} />
    </div>
    <${Remove} what=${nameOf(entrant)} onClick=${onRemove} />
  </li>`;
}

/** @param {{ member: Character }} props */
function State({ member: { fight, hp, max_hp, conditions } }) {
  const remarks = fight ? ["In another fight"] : [...(hp < max_hp ? [`${hp} of ${max_hp} HP`] : []), ...conditions.map(title)];
  return remarks.length ? html`<div class="row">${remarks.map((it) => html`<${Badge} tone="warn">${it}<//>`)}</div>` : null;
}
