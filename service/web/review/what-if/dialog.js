// What if something had been otherwise? First the changes, then the preview, and then what applying it has done.

import { useDraft } from "../../../shared/model/draft.js";
import { momentOf } from "../../../shared/play/describe.js";
import { Dialog } from "../../../shared/ui/dialog.js";
import { Chips } from "../../../shared/ui/fields.js";
import { Form } from "../../../shared/ui/form.js";
import { Loaded, useLoad } from "../../../shared/ui/load.js";
import { html, useLayoutEffect, useRef, useState } from "../../../shared/vendor/preact.js";
import { fetchRound } from "../reading.js";
import { ApplyForm } from "./applying.js";
import { Changes, requestFor } from "./changes.js";
import { Fighters, SideBySide, Verdict } from "./comparison.js";
import { lossAt, plainly } from "./outlook.js";

/** @import { Table } from "../../../shared/model/table.js" */
/** @import { Schemas } from "../../../shared/types.js" */
/** @import { Children } from "../../../shared/vendor/preact.js" */
/** @import { Comparison } from "../types.js" */
/** @import { Change } from "./changes.js" */
/** @import { Recorded } from "./kinds.js" */

/** @typedef {{ asked: object, compared: Comparison }} Preview */

/**
 * @param {object} props
 * @param {Table} props.table
 * @param {number} props.round
 * @param {string} [props.contest] the one in question
 * @param {string} [props.dispute] the one that applying it settles
 * @param {() => void} props.onClose
 */
export function WhatIfDialog({ table, round, contest, dispute, onClose }) {
  const draft = useDraft(`${table.id}/what-if/${round}`, { changes: /** @type {Change[]} */ ([]), through: "present" });
  const [preview, setPreview] = useState(/** @type {Preview | null} */ (null));
  const [applied, setApplied] = useState(/** @type {Schemas["Retaken"] | null} */ (null));
  const record = useLoad(
    /** @returns {Promise<Recorded>} */
    async (signal) => {
      const [told, start] = await Promise.all([fetchRound(table, round, { signal }), table.combat.stateAt({ round })]);
      return { table, round: told, start };
    },
    [round],
    table.state.seq,
  );

  /** @param {object} asked */
  async function compare(asked) {
    try {
      setPreview({ asked, compared: await table.combat.request("POST", "what-if", { body: asked, query: { told: true } }) });
    } catch (error) {
      throw Object.assign(Object(error), { message: plainly(table, Object(error).message) });
    }
  }

  /** @param {Recorded} record */
  function asking(record) {
    const { changes, through } = draft.value;
    const ends = [["present", "Up to the present"], ["round", `To the end of round ${round}`]];
    const inQuestion = record.round.phases.flatMap(({ contests }) => contests).find(({ id }) => id === contest);
    return html`<${Form} onSend=${() => compare({ round, through, ...requestFor(record, changes) })}>
      <p>Round ${round} is played again with the same declarations and dice, but for what you change here.</p>
      <${Changes} record=${record} contest=${inQuestion} changes=${changes} onChange=${draft.field("changes").onValue} />
      ${round < table.state.round && html`<${Chips} label="Play it again" choices=${ends} ...${draft.field("through")} />`}
      <div class="actions">
        <button type="submit" class="primary" disabled=${!changes.length}>Preview</button>
        <span class="hint">Nothing changes until you apply it.</span>
      </div>
    <//>`;
  }

  /** @param {Schemas["Retaken"]} answer */
  function onApplied(answer) {
    draft.clear();
    setApplied(answer);
  }

  function stage() {
    if (applied) {
      return html`<${Stage} key="applied"><${Applied} ...${{ table, dispute, onClose }} stopped=${applied.stopped} /><//>`;
    }
    if (!preview) return html`<${Stage} key="asking"><${Loaded} from=${record}>${asking}<//><//>`;
    const { asked, compared } = preview;
    return html`<${Stage} key="preview">
      <div class="actions"><button type="button" onClick=${() => setPreview(null)}>Back to the changes</button></div>
      <${Verdict} table=${table} compared=${compared} />
      <${ApplyForm} key=${compared.seq} ...${{ table, asked, compared, dispute, onApplied }} onRenew=${() => compare(asked)} />
      <${SideBySide} table=${table} compared=${compared} />
    <//>`;
  }
  const wide = Boolean(preview) && !applied;
  return html`<${Dialog} title="What if, from round ${round}" wide=${wide} onClose=${onClose}>${stage()}<//>`;
}

/**
 * Takes the focus as it appears, since the button that led to it has gone.
 *
 * @param {{ children?: Children }} props
 */
function Stage({ children }) {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    element.current?.focus({ preventScroll: true });
    element.current?.closest("dialog")?.scrollTo(0, 0);
  }, []);
  return html`<div class="stack what-if" tabindex="-1" ref=${element}>${children}</div>`;
}

/** @param {{ table: Table, stopped: Schemas["Stop"] | null, dispute?: string, onClose: () => void }} props */
function Applied({ table, stopped, dispute, onClose }) {
  const rolls = table.state.prompts.filter(({ kind }) => kind === "roll").length;
  return html`<div class="entry says" role="status">
      <h3>It is applied${dispute && ", and the dispute is settled"}</h3>
      ${stopped && html`<p class="loss">${lossAt(table, stopped, "was")}</p>`}
      <p>Where the fight now stands: ${momentOf(table.state)}.${rolls > 0 && " Dice are asked for in the Play tab."}</p>
    </div>
    <${Fighters} table=${table} fighters=${table.state.combatants} label="The fighters now" />
    <div class="actions"><button type="button" class="primary" onClick=${onClose}>Done</button></div>`;
}
