import { byId, make } from './dom.js';

const [current] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
const error = byId('error', HTMLElement);
let shown = '';

/** @param {PopupCommand} command */
async function ask(command) {
  /** @type {PopupReply} */
  const reply = await chrome.runtime.sendMessage(command);
  if (command.do !== 'show') Object.assign(error, { textContent: reply.error, hidden: !reply.error });
  if (JSON.stringify(reply.state) !== shown) show(reply.state); // drawing again would lose the keyboard's place
  shown = JSON.stringify(reply.state);
  return !reply.error;
}

/**
 * @param {string} title
 * @param {HTMLElement} detail
 * @param {string} action
 * @param {PopupCommand} command
 */
const row = (title, detail, action, command) => make('div', { className: 'bar' },
  make('div', {}, make('p', { className: 'title', title }, title), detail),
  make('button', { onclick: () => ask(command) }, action));

/**
 * @param {PopupState['agents'][number]} agent
 * @param {boolean} canShare
 */
function agentCard({ id, name, sessions, tabs }, canShare) {
  const shareButtons = (sessions.length > 1 ? sessions : ['']).map((session) => make('div', { className: 'bar' }, make('button',
    { className: 'primary', onclick: () => ask({ do: 'share', tabId: current.id ?? -1, agent: id, session }) },
    session ? `Share this tab with ${session}` : 'Share this tab')));
  return make('section', { className: 'card' },
    make('h2', { className: 'bar' }, name),
    ...tabs.map(({ tabId, title, shared }) => row(title, make('p', { className: 'detail' }, shared ? 'Shared by you' : 'Opened by the agent'), 'Stop sharing', { do: 'unshare', tabId })),
    ...tabs.length ? [] : [make('p', { className: 'bar detail' }, 'It sees none of your tabs.')],
    ...canShare ? shareButtons : []);
}

/** @param {PopupState} state */
function show({ paused, paired, servers, agents }) {
  let [status, hint] = ['Connected', ''];
  if (paused) [status, hint] = ['Disconnected', 'No agent can use this browser until you connect again.'];
  else if (!paired) [status, hint] = ['Not paired', 'Load the folder that “seawall extension unpack” writes, or pair a server below.'];
  else if (!agents.length) [status, hint] = ['Waiting', 'No agent is running. One appears here when “seawall mcp --extension” starts.'];
  byId('status', HTMLElement).textContent = status;
  Object.assign(byId('hint', HTMLElement), { textContent: hint, hidden: !hint });

  const canShare = /^https?:/.test(current?.url ?? '') && !agents.some(({ tabs }) => tabs.some(({ tabId }) => tabId === current.id));
  byId('agents', HTMLElement).replaceChildren(...agents.map((agent) => agentCard(agent, canShare)));
  Object.assign(byId('switch', HTMLButtonElement), {
    hidden: !paired,
    textContent: paused ? 'Connect' : 'Disconnect',
    className: paused ? 'primary' : 'danger',
    onclick: () => ask({ do: paused ? 'connect' : 'disconnect' }),
  });
  byId('servers', HTMLElement).replaceChildren(...servers.map(({ url, problem }) => make('div', { className: 'card' },
    row(new URL(url).host, make('p', { className: problem && !paused ? 'failed' : 'detail' }, problem || 'Connected'), 'Remove', { do: 'unpair', url }))));
}

byId('pair', HTMLFormElement).onsubmit = async (event) => {
  event.preventDefault();
  const code = byId('code', HTMLInputElement);
  if (await ask({ do: 'pair', code: code.value })) code.value = '';
};

ask({ do: 'show' });
setInterval(ask, 500, { do: 'show' });
