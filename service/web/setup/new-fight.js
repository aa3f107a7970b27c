import { html } from "../../shared/vendor/preact.js";
import { Frame } from "../shell/frame.js";

export const NewFight = () => html`<${Frame} title="NewFight" />`;
