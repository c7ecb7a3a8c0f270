// Names that Node, the isolated world and the page's own world must agree on.

export const WORLD = "afterimage";
export const AGENT = "__afterimage";
export const CONSENT = "__afterimageConsent";
/** The binding through which the agent tells Node of text that appeared. */
export const SIGHTING = "__afterimageSighting";
/** The binding through which the agent tells Node that a download link was followed. */
export const DOWNLOAD_LINK = "__afterimageDownloadLink";
/** The binding through which the hooks tell Node what DevTools does not about a socket's message. */
export const SOCKET_SEND = "__afterimageSocketSend";
/** The binding, and the event, by which a page reaches the clipboard that Node keeps for it. */
export const CLIPBOARD = "__afterimageClipboard";
/** A function of this name is on the stack of whatever the page does by itself. */
export const AMBIENT_FRAME = "afterimageAmbient";
/** The same for the work of an action whose writes were blocked or held. */
export const GATED_FRAME = "afterimageGated";
/** The event by which Node tells a document or a worker what becomes of a socket's message. */
export const GATE_EVENT = "afterimage:gate";
/** Separates the parts of a selector at a shadow root or a frame. */
export const INTO = " >>> ";
/** Starts a selector that looks only in the top document, outside its shadow roots and frames. */
export const TOP = "page";
/** The order in which elements are listed. */
export const RANK = { dialog: 0, coveredDialog: 1, inView: 2, elsewhere: 3 } as const;
/** A ref as callers write it: `ref=e12`, or as the outline shows it. The number is its first group. */
export const REF = /^(?:\[?(?:aria-)?ref\s*=\s*["'[]?|\[|@)?e(\d{1,9})["']?\]?$/i;
/** The binding through which the agent tells Node of input that somebody else sent. */
export const INPUT = "__afterimageInput";
/** The binding through which the agent tells Node what a secret field holds. */
export const SECRET = "__afterimageSecret";
/** The layout checks, once they have been loaded. */
export const DIAGNOSIS = "__afterimageDiagnosis";
