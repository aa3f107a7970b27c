// The controls for one fighter who is about to join, or for one of a campaign's characters.

import { NumberField, SelectField, TextField, Tick } from "../../shared/ui/fields.js";
import { Fold } from "../../shared/ui/parts.js";
import { html, useId } from "../../shared/vendor/preact.js";
import { Suggestions } from "../sheet/controls.js";
import { draftOf } from "../sheet/draft.js";
import { SheetEditor } from "../sheet/editor.js";
import { pathTo } from "../sheet/fields.js";
import { MAX_FIGHTERS, NOBODY, PLAYER } from "./entrant.js";

/** @import { Clashlog } from "../../clashlog.js" */
/** @import { Ruleset } from "../../shared/types.js" */
/** @import { Children } from "../../shared/vendor/preact.js" */
/** @import { FormDraft } from "../sheet/draft.js" */
/** @import { Entrant } from "./entrant.js" */

export const DICE_MODES = [
  ["server", "Clashlog rolls"],
  ["table", "Real dice, typed in"],
];

/**
 * @param {object} props
 * @param {Clashlog} props.client
 * @param {Ruleset} props.ruleset
 * @param {Entrant} props.entrant
 * @param {(entrant: Entrant) => void} props.onChange
 * @param {string} [props.path] his place in the request
 * @param {string[]} [props.sides] those to suggest. Without them, his side is chosen elsewhere
 * @param {string} [props.seat] the name of the campaign's seat that plays him
 * @param {boolean} [props.offersSeat]
 * @param {string} [props.filedAs] the kind as which he goes into a campaign, where he has no copies and no position
 * @param {boolean} [props.showsSheet] his sheet starts unfolded, as a blank one does
 * @param {boolean} [props.isHeld] a fight holds him, so his sheet and size are changed there
 * @param {Children} [props.children] further controls among the rarer ones
 */
export function EntrantFields(props) {
  const { client, ruleset, entrant, onChange, path = "", sides, seat, offersSeat, filedAs, showsSheet, isHeld, children } = props;
  /** @type {(key: keyof Entrant, field?: string) => object} */
  const tie = (key, field = key) => ({
    name: pathTo(path, field),
    value: entrant[key],
    onValue: (/** @type {unknown} */ value) => onChange({ ...entrant, [key]: value }),
  });
  const sideList = useId();
  const { source } = entrant;
  const players = [
    [NOBODY, seat ?? (filedAs === "character" ? "His player" : "The game master")],
    ...(offersSeat && !seat ? [[PLAYER, "A player"]] : []),
    ...ruleset.bots.map((bot) => [bot, `A ${bot} bot`]),
  ];
  const hasSheet = !isHeld && ruleset.forms.sheet.length > 0;
  const startsOpen = showsSheet || source.kind === "blank";
  const counts = !filedAs && source.kind !== "character";
  return html`<div class="fields entrant">
      <${TextField} label="Name" placeholder=${source.name} ...${tie("name")} />
      ${counts && html`<${NumberField} label="How many" min="1" max=${MAX_FIGHTERS} placeholder="1" ...${tie("count")} />`}
      ${sides && html`<${TextField} label="Side" list=${sideList} ...${tie("side")} />
        <${Suggestions} id=${sideList} names=${sides} />`}
      <${SelectField} label="Played by" choices=${players} ...${tie("playedBy", "bot")} />
      ${entrant.playedBy === PLAYER &&
      html`<${TextField} label="Player's name" placeholder=${entrant.name} ...${tie("player")} />`}
    </div>
    <div class="folds">
      ${isHeld && html`<p class="hint">He is in a fight, so his sheet is changed there.</p>`}
      ${hasSheet && html`<${SheetFold} ...${{ client, ruleset, entrant, onChange, path }} isOpen=${startsOpen} />`}
      <${Fold} summary="${filedAs ? "Dice, secrecy and size" : "Dice, secrecy and place"}${remarksOn(entrant)}">
        <div class="sheet-fields">
          <${SelectField} label="Dice" class="long" choices=${[["", "As the fight's"], ...DICE_MODES]} ...${tie("dice")} />
          ${children}
          <${TextField} label="Shown as" help="The name that other sides see." ...${tie("shown_as")} />
          ${!filedAs && html`<${NumberField} label="Position across" help="In metres." step="any" ...${tie("x", "position.x")} />
            <${NumberField} label="Position down" step="any" ...${tie("y", "position.y")} />`}
          ${!isHeld &&
          html`<${NumberField} label="Radius" help="Metres from centre to edge." min="0" step="any" ...${tie("radius")} />`}
        </div>
        <div class="ticks">
          <${Tick} label="Hidden until he acts" ...${tie("hidden")} />
          <${Tick} label="Dormant until woken" ...${tie("dormant")} />
        </div>
      <//>
    </div>`;
}

/**
 * A sheet gets its editor when it is first unfolded, so a long list of fighters stays light.
 *
 * @param {{ client: Clashlog, ruleset: Ruleset, entrant: Entrant, onChange: (entrant: Entrant) => void,
 *   path: string, isOpen: boolean }} props
 */
function SheetFold({ client, ruleset, entrant, onChange, path, isOpen }) {
  const { sheet, source } = entrant;
  const change = (/** @type {FormDraft} */ changed) => onChange({ ...entrant, sheet: changed });
  const begin = () => sheet ?? change(draftOf(ruleset.forms.sheet, source.sheet));
  return html`<${Fold} summary="Sheet" open=${isOpen} onToggle=${begin}>
    ${sheet &&
    html`<${SheetEditor} ...${{ client, ruleset }} draft=${sheet} onChange=${change} name=${pathTo(path, "sheet")} />`}
  <//>`;
}

/**
 * What is set among the folded controls, so that it is not forgotten there.
 *
 * @param {Entrant} entrant
 */
function remarksOn({ dice, shown_as, hidden, dormant }) {
  const set = [dice === "table" && "real dice", shown_as && `shown as ${shown_as}`, hidden && "hidden", dormant && "dormant"];
  return set.some(Boolean) ? `: ${set.filter(Boolean).join(", ")}` : "";
}
