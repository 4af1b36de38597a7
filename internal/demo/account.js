/**
 * Fetches the last order with the account's API key, and shows its id.
 * @param {string} apiKey
 */
async function showOrder(apiKey) {
  const response = await fetch('/api/order', { headers: { authorization: `Bearer ${apiKey}` } });
  /** @type {{order_id: string}} */
  const order = await response.json();
  /** @type {HTMLElement} */ (document.getElementById('order')).textContent = order.order_id;
}
