// What the popup can ask for.

import { agents, disconnect, drop, isPaused, poll, problems, sessionOf } from './agents.js';
import { grant, grants, revoke } from './grants.js';
import { local, parseCode, saveServers, servers } from './pairing.js';

/**
 * @param {PopupCommand} command
 * @returns {Promise<PopupReply>}
 */
export async function answer(command) {
  const error = await run(command).then(() => '', (/** @type {Error} */ failure) => failure.message);
  return { error, state: await describe() };
}

/** @param {PopupCommand} command */
async function run(command) {
  switch (command.do) {
    case 'disconnect':
      return disconnect();
    case 'connect':
      await chrome.storage.local.set({ paused: false });
      return poll();
    case 'share':
      return share(command.tabId, command.agent, command.session);
    case 'unshare':
      sessionOf(command.tabId)?.release(command.tabId);
      return revoke(command.tabId);
    case 'pair': {
      const pairing = parseCode(command.code);
      await saveServers([...(await servers()).filter(({ url }) => url !== pairing.url), pairing]);
      return poll();
    }
    case 'unpair':
      await saveServers((await servers()).filter(({ url }) => url !== command.url));
      return drop(command.url, false);
  }
}

/**
 * @param {number} tabId
 * @param {string} agentId
 * @param {string} sessionName empty if the agent has no session yet; its first one then gets the tab
 */
async function share(tabId, agentId, sessionName) {
  const { url = '' } = await chrome.tabs.get(tabId);
  const agent = [...agents.values()].find(({ id }) => id === agentId);
  if (!/^https?:/.test(url)) throw new Error('Only a web page can be shared.');
  if (!agent || grants.has(tabId)) throw new Error('The agent has gone, or the tab is shared already.');
  const session = [...agent.sessions.values()].find(({ name }) => [name, ''].includes(sessionName));
  if (session) await session.attach(tabId, true);
  else grant({ tabId, agent: agentId, session: '', shared: true });
}

/** @returns {Promise<PopupState>} */
async function describe() {
  const titles = new Map((await chrome.tabs.query({})).map(({ id, title }) => [id, title]));
  const paired = await servers();
  return {
    paused: await isPaused(),
    paired: paired.length + (await local).length > 0,
    servers: paired.map(({ url }) => ({ url, problem: agents.has(url) ? '' : problems.get(url) ?? 'Not connected.' })),
    agents: [...agents.values()].map(({ id, name, sessions }) => ({
      id,
      name,
      sessions: [...sessions.values()].map((session) => session.name),
      tabs: [...grants.values()].filter(({ agent }) => agent === id).map((tab) => ({ ...tab, title: titles.get(tab.tabId) ?? '' })),
    })),
  };
}
