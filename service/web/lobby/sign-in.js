// The screen for a browser that has no token for where it is.

import { Unauthorized } from "../../clashlog.js";
import { Sender } from "../../shared/model/sender.js";
import { TextField } from "../../shared/ui/fields.js";
import { Form, InputError } from "../../shared/ui/form.js";
import { html, useState } from "../../shared/vendor/preact.js";
import { goTo, here } from "../address.js";
import { heldKey, issuerOf, known, wellFormed } from "../keyring.js";
import { Frame } from "../shell/frame.js";

/** @param {{ problem?: string }} props */
export function SignIn({ problem }) {
  const hasLobby = heldKey() || Object.keys(known()).length > 0;
  return html`<${Frame} end=${html`<a href="docs">API reference</a>`}>
    <section class="panel welcome">
      <h1>Take your seat</h1>
      ${problem && html`<p class="problem">${problem}</p>`}
      <p class="hint">
        Players open the link that their game master gives them. To set up a fight or a campaign, enter the operator
        key that the service printed as it started.
      </p>
      <${SignInForm} />
      ${hasLobby && location.hash.length > 1 && html`<a href="#">Your campaigns and fights</a>`}
    </section>
  <//>`;
}

export function SignInForm() {
  const [pasted, setPasted] = useState(""); // no draft, since a key is not to be stored before it has proved good
  return html`<${Form} onSend=${() => signInWith(pasted.trim())} sendsOnEnter>
    <${TextField} label="Link or key" name="token" type="password" maxlength="2000" required
      value=${pasted} onValue=${setPasted} />
    <button type="submit" class="primary">Sign in</button>
  <//>`;
}

/** @param {string} pasted */
async function signInWith(pasted) {
  const refusal = (/** @type {string} */ why) => new InputError(why, "token");
  const link = /^https?:\/\/|#token=/.test(pasted) && Object.fromEntries(new URLSearchParams(pasted.split("#")[1]));
  const token = link ? link.token : pasted;
  if (token === undefined) throw refusal("That address signs nobody in. Use your own link.");
  if (!wellFormed(token)) throw refusal("That is neither a whole link nor a key.");
  await new Sender(token).caller().catch((error) => {
    throw error instanceof Unauthorized ? refusal("That link or key is not known here, or has been replaced.") : error;
  });
  // Whoever came by a round's or a contest's address goes on to it, unless the token is of another place.
  const sought = here();
  const fits = [undefined, sought.combat, sought.campaign].includes(issuerOf(token));
  goTo({ ...(fits && sought), ...link, token });
}
