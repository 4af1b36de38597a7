// The shapes that the extension's parts exchange.

/** Where a seawall listens, and the token that it and this browser share. */
interface Pairing {
  /** The http or https address of its route for browsers. */
  url: string;
  token: string;
  /** For seawalls on this machine: on how many ports, from that of url, one may listen. */
  ports?: number;
}

/** A tab that an agent may use. */
interface Grant {
  tabId: number;
  /** The id of the seawall process. */
  agent: string;
  /** The name of its session. It is empty for a shared tab that no session has taken yet. */
  session: string;
  /** The person shared it. Otherwise the agent opened it. */
  shared: boolean;
}

/** A CDP request from seawall. Only the parameters that the extension itself reads are named. */
interface CdpRequest {
  id: number;
  method: string;
  sessionId?: string;
  params?: { targetId?: string; sessionId?: string; sites?: string[]; rules?: SocketRule[] };
}

/** One rule of the network policy, for the connections that CDP cannot intercept. */
interface SocketRule {
  pattern: string;
  allow: boolean;
  priority: number;
}

/** What the popup shows. */
interface PopupState {
  paused: boolean;
  paired: boolean;
  servers: { url: string; problem: string }[];
  agents: { id: string; name: string; sessions: string[]; tabs: (Grant & { title: string })[] }[];
}

/** What the popup asks of the service worker. */
type PopupCommand =
  | { do: 'show' | 'connect' | 'disconnect' }
  | { do: 'share'; tabId: number; agent: string; session: string }
  | { do: 'unshare'; tabId: number }
  | { do: 'pair'; code: string }
  | { do: 'unpair'; url: string };

interface PopupReply {
  state: PopupState;
  error: string;
}
