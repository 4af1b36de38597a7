// The service worker. It passes the browser's events to the other modules.

import { disconnect, poll, sessionOf } from './agents.js';
import { answer } from './commands.js';
import { grants, ignore, restored, revoke, showBadge } from './grants.js';

chrome.debugger.onEvent.addListener(({ tabId = -1, sessionId }, method, params = {}) => sessionOf(tabId)?.relay(tabId, sessionId, method, params));

chrome.debugger.onDetach.addListener(({ tabId = -1 }, reason) => {
  if (reason === 'canceled_by_user') disconnect(); // or the agent could just open another tab
  else sessionOf(tabId)?.release(tabId);
});

chrome.tabs.onRemoved.addListener((tabId) => restored.then(() => revoke(tabId)));
chrome.tabs.onUpdated.addListener((tabId) => grants.has(tabId) && showBadge(tabId)); // a navigation clears it

/** @type {Map<number, number[]>} the last two active tabs of each window, the newer first */
const activeTabs = new Map();

/** @param {{windowId: number, tabId: number}} activated */
const noteActive = ({ windowId, tabId }) => activeTabs.set(windowId, [tabId, ...activeTabs.get(windowId)?.slice(0, 1) ?? []]);

chrome.tabs.onActivated.addListener(noteActive);
chrome.tabs.query({ active: true }).then((tabs) => tabs.forEach(({ windowId, id = -1 }) => noteActive({ windowId, tabId: id })));

/**
 * Gives the focus back to the tab that had it, unless the person was watching the one that opened the popup.
 * @param {chrome.webNavigation.WebNavigationSourceCallbackDetails} created
 */
async function returnFocus({ tabId, sourceTabId }) {
  const { windowId } = await chrome.tabs.get(tabId);
  const [active, before] = activeTabs.get(windowId) ?? [];
  if (before === undefined) await chrome.windows.update(windowId, { focused: false });
  else if (active === tabId && before !== sourceTabId) await chrome.tabs.update(before, { active: true });
}

chrome.webNavigation.onCreatedNavigationTarget.addListener(async (created) => {
  if (await sessionOf(created.sourceTabId)?.takePopup(created)) await returnFocus(created).catch(ignore);
});

chrome.runtime.onMessage.addListener((command, sender, reply) => {
  if (sender.url !== chrome.runtime.getURL('popup.html')) return false;
  restored.then(() => answer(command)).then(reply);
  return true;
});

// The timer stops when the worker sleeps. The alarm and the browser's start wake it, which runs this file again.
chrome.runtime.onStartup.addListener(ignore);
chrome.alarms.onAlarm.addListener(ignore);
chrome.alarms.create('wake', { periodInMinutes: 0.5 });
chrome.action.setBadgeBackgroundColor({ color: '#f2b457' });
restored.then(() => {
  poll();
  setInterval(poll, 2000);
});
