// Which tabs each agent may use. The list outlives the service worker, but not the browser.

/** @type {Map<number, Grant>} by tab */
export const grants = new Map();

export const restored = chrome.storage.session.get('grants').then(async (stored) => {
  for (const grant of /** @type {Grant[]} */ (stored.grants ?? [])) {
    grants.set(grant.tabId, grant);
    await chrome.debugger.detach({ tabId: grant.tabId }).catch(ignore); // an earlier worker's attachment outlives it
  }
});

/** Handles a failure that means only that a tab has closed meanwhile. */
export function ignore() {}

const save = () => chrome.storage.session.set({ grants: [...grants.values()] });

/** @param {Grant} grant */
export function grant(grant) {
  grants.set(grant.tabId, grant);
  save();
  showBadge(grant.tabId);
}

/** @param {number} tabId */
export function revoke(tabId) {
  const revoked = grants.get(tabId);
  if (!revoked) return;
  grants.delete(tabId);
  save();
  showBadge(tabId);
  if (!revoked.shared) markEnded(tabId).catch(ignore);
}

/** @param {number} tabId */
export function showBadge(tabId) {
  chrome.action.setBadgeText({ tabId, text: grants.has(tabId) ? 'ON' : '' }).catch(ignore);
}

/**
 * Puts a tab that an agent opened in the group of its session's other tabs.
 * @param {Grant} own
 */
export async function group(own) {
  const { windowId } = await chrome.tabs.get(own.tabId);
  const sibling = (await chrome.tabs.query({ windowId })).find(({ id = -1, groupId }) => {
    const other = grants.get(id);
    return groupId >= 0 && id !== own.tabId && other?.agent === own.agent && other.session === own.session && !other.shared;
  });
  const groupId = await chrome.tabs.group({ tabIds: own.tabId, ...(sibling ? { groupId: sibling.groupId } : { createProperties: { windowId } }) });
  if (!sibling) await chrome.tabGroups.update(groupId, { title: 'seawall agent', color: 'orange' });
}

/**
 * Renames a tab's group once no agent can use any tab in it. The tabs stay, for the person to read or close.
 * @param {number} tabId
 */
async function markEnded(tabId) {
  const { groupId } = await chrome.tabs.get(tabId);
  const { title } = await chrome.tabGroups.get(groupId);
  if (title === 'seawall agent' && !(await chrome.tabs.query({ groupId })).some(({ id = -1 }) => grants.has(id))) {
    await chrome.tabGroups.update(groupId, { title: 'seawall (ended)', color: 'grey' });
  }
}
