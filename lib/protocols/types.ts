/** Names are in lower case. */
export type Headers = Readonly<Record<string, string>>;

export interface HttpRequest {
  method: string;
  url: string;
  headers: Headers;
  body?: Uint8Array;
  /** The browser sent it to load a page, as it does a form. Otherwise a script sent it. */
  isNavigation: boolean;
}

export interface HttpResponse {
  status: number;
  headers: Headers;
  /** Absent for a redirect, and for a body that could not be read. An empty body is an empty array. */
  body?: Uint8Array;
  /** The absolute address that it redirects to. */
  redirectedTo?: string;
}

/** What a request is for. */
export interface Operation {
  /** The decoder that recognised it. `polling` carries a socket's frames, so its own answer says nothing of them. */
  protocol: string;
  /** Where many share an address: a GraphQL operation, an RPC method, an `?action=`, a socket's event. */
  name?: string;
  /** Its protocol says that it changes nothing. */
  isRead: boolean;
}

/** What an answer says of its request. */
export type Ending =
  /** `inTurn`: it names no message, and so answers only the oldest that is open. */
  | { state: "accepted"; inTurn?: true }
  | { state: "refused"; said?: string }
  /** It failed in a way that leaves open whether it was carried out, as with a 5xx. */
  | { state: "failed"; said?: string }
  /** It does not say either way, as a page in answer to a form does not. */
  | { state: "unreadable" }
  /** The server asks for the request again in another form, and did nothing. */
  | { state: "handshake" };

export type Frame = string | Uint8Array;

/** One message that a page sends on a socket. A frame may hold several. */
export interface SocketMessage extends Operation {
  /** Keep-alives, presence, joining and acknowledging, which carry no data of the app's. */
  isControl: boolean;
  /** What a received frame says of this message, or nothing if it is not its answer. Give it each frame once, in order. */
  endingIn(received: Frame): Ending | undefined;
}
