// The table page: it draws the screen that the address leads to.

import { ignoreRepeatedPresses } from "../shared/ui/action.js";
import { Notices } from "../shared/ui/notices.js";
import { html, render } from "../shared/vendor/preact.js";
import { screen, startRouter } from "./shell/router.js";

const App = () => html`${screen.value}<${Notices} />`;

ignoreRepeatedPresses();
startRouter();
render(html`<${App} />`, /** @type {HTMLElement} */ (document.getElementById("app")));
