import { html } from "../../shared/vendor/preact.js";
import { Frame } from "../shell/frame.js";

export const Lobby = () => html`<${Frame} title="Lobby" />`;
