/**
 * What a prompt asks about. Any undo or amendment renews the first part of every prompt's id, so a form that went by
 * the whole id would lose its input and its focus to someone else's mistake.
 *
 * @param {{ id: string }} prompt
 */
export const subjectOf = ({ id }) => id.slice(id.indexOf("/") + 1);
