/** The elements that the looks of an audit describe, by the selectors under which its evidence has them. */
export const AUDITED = { disabled: ":disabled, [aria-disabled=true]", fields: "input, textarea, [contenteditable]" };
