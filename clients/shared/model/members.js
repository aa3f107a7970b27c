// A campaign's characters and creatures.

import { useLoad } from "../ui/load.js";

/** @import { Campaign } from "../../clashlog.js" */

/**
 * Without a campaign there are none.
 *
 * @param {Campaign} [campaign]
 * @param {number} [version] they are fetched again when it changes
 */
export function useMembers(campaign, version) {
  async function fetch() {
    const members = [];
    for await (const member of campaign?.characters() ?? []) members.push(member);
    return members;
  }
  return useLoad(fetch, [campaign], version);
}
