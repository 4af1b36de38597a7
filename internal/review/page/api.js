import { byId } from './dom.js';

// The credential leaves the address bar, and so the history, at once.
if (location.hash) sessionStorage.setItem('credential', location.hash.slice(1));
history.replaceState(null, '', '/');

const error = byId('error', HTMLElement);

/**
 * Asks the server. A failure is shown on the page, and gives undefined.
 * @template {keyof ReviewRoutes} Route
 * @param {Route} route
 * @param {ReviewRoutes[Route][0]} request
 * @returns {Promise<ReviewRoutes[Route][1] | undefined>}
 */
export async function ask(route, request) {
  try {
    const response = await fetch(`api/${route}`, {
      method: 'POST', headers: { authorization: `Bearer ${sessionStorage.getItem('credential')}` }, body: JSON.stringify(request),
    });
    if (!response.ok) return showError(await response.text());
    error.hidden = true;
    return await response.json();
  } catch {
    return showError('The review has ended. Its decisions are saved: run “seawall har review” again to go on.');
  }
}

/**
 * @param {string} message
 * @returns {undefined}
 */
export function showError(message) {
  Object.assign(error, { textContent: message, hidden: false });
}
