// Signing out, which leaves nothing behind in the browser.

import { DialogButton, FormDialog } from "../../shared/ui/dialog.js";
import { counted } from "../../shared/ui/words.js";
import { html } from "../../shared/vendor/preact.js";
import { known, signOut } from "../keyring.js";

/** @param {object} attributes of the button */
export const SignOut = (attributes) => html`<${DialogButton} label="Sign out" ...${attributes}>${asking}<//>`;

/** @param {() => void} close */
function asking(close) {
  const ruled = Object.values(known()).filter(({ gm }) => gm).length;
  return html`<${FormDialog} title="Sign out" verb="Sign out" danger onSend=${signOut} onClose=${close}>
    <p>
      This browser forgets every key, link and receipt that it holds, in all its tabs. The fights and campaigns stay,
      and their links still work.
    </p>
    ${ruled > 0 &&
    html`<p>
      It holds ${counted(ruled, "game master's link")}. Unless you have a key, save each first: <b>My own link</b> is in
      the Table tab.
    </p>`}
  <//>`;
}
