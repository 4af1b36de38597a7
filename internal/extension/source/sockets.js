// Applies the network policy to the WebSocket and WebTransport connections of agents' tabs, which CDP cannot intercept.

/** @type {Map<object, {rules: SocketRule[], tabIds: number[]}>} by session */
const policies = new Map();

/** @type {Promise<void>} */
let lastUpdate = Promise.resolve();

/**
 * Sets the rules for one session's tabs.
 * @param {object} session
 * @param {SocketRule[]} rules
 * @param {number[]} tabIds
 */
export function restrictSockets(session, rules, tabIds) {
  if (tabIds.length) policies.set(session, { rules, tabIds });
  else policies.delete(session);
  lastUpdate = lastUpdate.then(apply, apply);
  return lastUpdate;
}

async function apply() {
  const removeRuleIds = (await chrome.declarativeNetRequest.getSessionRules()).map(({ id }) => id);
  const addRules = [...policies.values()]
    .flatMap(({ rules, tabIds }) => rules.map((rule) => ({ ...rule, tabIds })))
    .map(({ pattern, allow, priority, tabIds }, index) => /** @type {chrome.declarativeNetRequest.Rule} */ ({
      id: index + 1,
      priority,
      action: { type: allow ? 'allow' : 'block' },
      condition: { regexFilter: pattern, tabIds, resourceTypes: ['websocket', 'webtransport'] },
    }));
  await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds, addRules });
}
