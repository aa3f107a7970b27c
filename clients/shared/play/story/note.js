// The game master's narration.

import { useDraft } from "../../model/draft.js";
import { DialogButton, FormDialog } from "../../ui/dialog.js";
import { TextField, Tick } from "../../ui/fields.js";
import { html } from "../../vendor/preact.js";

/** @import { Venue } from "../rolls/venue.js" */

/** @param {{ venue: Venue }} props */
export function NoteButton({ venue: { log } }) {
  const draft = useDraft(`${log.id}/note`, { text: "", secret: false });
  async function send() {
    await log.note(draft.value.text, draft.value);
    draft.clear();
  }
  const dialog = (/** @type {() => void} */ close) =>
    html`<${FormDialog} title="Write a note" verb="Add to the story" onSend=${send} onClose=${close}>
      <${TextField} label="Note" rows=${4} required ...${draft.field("text")} />
      <${Tick} label="Secret: only you see it" ...${draft.field("secret")} />
    <//>`;
  return html`<${DialogButton} label="Write a note">${dialog}<//>`;
}
