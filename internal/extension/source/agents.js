// The seawalls that this browser is connected to. Each message on a connection is a channel's name, a space and CDP messages, one on each line.

import { grants, revoke } from './grants.js';
import { addressesOf, connect, local, servers } from './pairing.js';
import { Session } from './session.js';

/** How long a lost seawall keeps its claim to its tabs, in milliseconds. */
const returnTime = 60_000;

/** @typedef {{id: string, name: string, socket: WebSocket, sessions: Map<string, Session>}} Agent */

/** @type {Map<string, Agent>} by address */
export const agents = new Map();

/** @type {Map<string, string>} why an address is not connected */
export const problems = new Map();

/** @type {Set<string>} the addresses that are being tried */
const dialling = new Set();

/** @type {Map<string, number>} when each seawall that has tabs was last connected */
const lastSeen = new Map();

export const isPaused = async () => Boolean((await chrome.storage.local.get('paused')).paused);

/** @param {number | undefined} tabId */
export function sessionOf(tabId = -1) {
  for (const agent of agents.values()) {
    for (const session of agent.sessions.values()) if (session.tabs.has(tabId)) return session;
  }
}

/** Connects to every paired seawall that runs, and keeps the connections alive. */
export async function poll() {
  for (const { id, socket } of agents.values()) {
    lastSeen.set(id, Date.now());
    socket.send('ping'); // traffic keeps the service worker awake, and tells seawall that the browser is there
  }
  for (const { tabId, agent } of [...grants.values()]) {
    if (!lastSeen.has(agent)) lastSeen.set(agent, Date.now());
    if (Date.now() - (lastSeen.get(agent) ?? 0) > returnTime) revoke(tabId);
  }
  if (await isPaused()) return;
  const pairings = [...await local, ...await servers()];
  await Promise.all(pairings.flatMap((pairing) => addressesOf(pairing).map((address) => dial(address, pairing.token))));
}

/**
 * @param {URL} address
 * @param {string} token
 */
async function dial(address, token) {
  const { href } = address;
  if (agents.has(href) || dialling.has(href)) return;
  dialling.add(href);
  try {
    // The browser delays WebSockets after a few have failed, so look first.
    await fetch(address, { method: 'HEAD', credentials: 'omit', signal: AbortSignal.timeout(5000) }).catch(() => {
      throw new Error('It cannot be reached.');
    });
    const agent = { ...await connect(address, token), sessions: new Map() };
    agent.socket.onmessage = ({ data }) => receive(agent, data);
    agent.socket.onclose = () => agents.get(href) === agent && drop(href, true);
    agents.set(href, agent);
    problems.delete(href);
    if (await isPaused()) drop(href, false);
  } catch (error) {
    problems.set(href, /** @type {Error} */ (error).message);
  } finally {
    dialling.delete(href);
  }
}

/**
 * @param {Agent} agent
 * @param {string} data
 */
function receive(agent, data) {
  const channel = data.slice(0, data.indexOf(' '));
  const message = data.slice(channel.length + 1);
  let session = agent.sessions.get(channel);
  if (message === 'close') {
    agent.sessions.delete(channel);
    session?.close(false);
    return;
  }
  if (!session) {
    session = new Session(agent.id, channel.slice(0, channel.lastIndexOf('/')), (reply) => agent.socket.send(`${channel} ${reply}`));
    agent.sessions.set(channel, session);
  }
  for (const line of message.split('\n')) session.handle(JSON.parse(line));
}

/**
 * Ends a connection.
 * @param {string} address
 * @param {boolean} mayReturn whether its tabs wait for it
 */
export function drop(address, mayReturn) {
  const agent = agents.get(address);
  agents.delete(address);
  agent?.socket.close();
  for (const session of agent?.sessions.values() ?? []) session.close(mayReturn);
  for (const { tabId, agent: id } of [...grants.values()]) if (!mayReturn && id === agent?.id) revoke(tabId);
}

/** Ends all access at once, until the person connects again. */
export async function disconnect() {
  const saved = chrome.storage.local.set({ paused: true });
  for (const address of [...agents.keys()]) drop(address, false);
  for (const tabId of [...grants.keys()]) revoke(tabId);
  await saved;
}
