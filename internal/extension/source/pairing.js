// Which seawalls this browser knows, and how each side proves itself to the other.

const protocolVersion = 1;
const encoder = new TextEncoder();

/** @param {ArrayBuffer} bytes */
const hex = (bytes) => [...new Uint8Array(bytes)].map((byte) => byte.toString(16).padStart(2, '0')).join('');

/** @returns {Promise<Pairing[]>} the servers that the person paired in the popup */
export async function servers() {
  const { pairings } = await chrome.storage.local.get('pairings');
  return /** @type {{list: Pairing[]} | undefined} */ (pairings)?.list ?? [];
}

/** @param {Pairing[]} list */
export const saveServers = (list) => chrome.storage.local.set({ pairings: { version: 1, list } });

/** @type {Promise<Pairing[]>} what `seawall extension unpack` wrote, if it did */
export const local = fetch('pairing.json').then((file) => file.json()).then((pairing) => [pairing], () => []);

/**
 * Reads what `seawall browsers add` printed.
 * @param {string} code
 * @returns {Pairing}
 */
export function parseCode(code) {
  const [address, token] = code.trim().split('#');
  if (!URL.canParse(address) || !/^https?:/.test(address) || !/^seawall_[0-9a-f]{64}$/.test(token)) {
    throw new Error('That is no pairing code. Paste the whole line that “seawall browsers add” printed.');
  }
  const url = new URL(address);
  if (url.protocol !== 'https:' && !['127.0.0.1', 'localhost', '[::1]'].includes(url.hostname)) {
    throw new Error('A server on another machine needs https, since your pages travel to it.');
  }
  return { url: url.href, token };
}

/**
 * Returns each address at which a paired seawall may be.
 * @param {Pairing} pairing
 */
export function addressesOf({ url, ports = 1 }) {
  return Array.from({ length: ports }, (_, offset) => {
    const address = new URL(url);
    if (offset) address.port = String(Number(address.port) + offset);
    return address;
  });
}

/** @returns {Promise<string>} an id of this browser, by which seawall tells a return from a second browser */
async function instanceId() {
  const { instance = crypto.randomUUID() } = await chrome.storage.local.get('instance');
  await chrome.storage.local.set({ instance });
  return String(instance);
}

/**
 * Connects to a seawall. It must prove that it knows the token before it is shown the token. Without TLS the proof
 * covers the port, so that a program on another port cannot pass our challenge on to the real one.
 * @param {URL} address
 * @param {string} token
 * @returns {Promise<{socket: WebSocket, id: string, name: string}>}
 */
export async function connect(address, token) {
  const socket = new WebSocket(address.href.replace(/^http/, 'ws'));
  const timeout = setTimeout(() => socket.close(), 10_000);
  /** @returns {Promise<{proof: string, id: string, name: string}>} */
  const next = () => new Promise((resolve, reject) => {
    socket.onopen = () => resolve({ proof: '', id: '', name: '' });
    socket.onmessage = ({ data }) => resolve(JSON.parse(data));
    socket.onclose = ({ reason }) => reject(new Error(reason || 'It refused the connection.'));
  });
  try {
    await next();
    const nonce = crypto.randomUUID();
    const port = address.protocol === 'https:' ? '' : address.port || '80';
    socket.send(JSON.stringify({ version: protocolVersion, nonce, port, takesLines: true }));
    const { proof } = await next();
    const hash = hex(await crypto.subtle.digest('SHA-256', encoder.encode(token)));
    const key = await crypto.subtle.importKey('raw', encoder.encode(hash), { name: 'HMAC', hash: 'SHA-256' }, false, ['sign']);
    if (proof !== hex(await crypto.subtle.sign('HMAC', key, encoder.encode(`seawall\n${port}\n${nonce}`)))) {
      throw new Error('It does not know this browser. The pairing may have been revoked.');
    }
    socket.send(JSON.stringify({ token, instance: await instanceId() }));
    const { id, name } = await next();
    return { socket, id, name };
  } catch (error) {
    socket.close();
    throw error;
  } finally {
    clearTimeout(timeout);
  }
}
