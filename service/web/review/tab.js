import { html } from "../../shared/vendor/preact.js";

/** @param {{ table: import("../../shared/model/table.js").Table }} props */
export const ReviewTab = ({ table }) => html`<p>${table.state.name}</p>`;
