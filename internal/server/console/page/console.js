import { byId, make, showPicture } from './dom.js';
import { passInput, showDialog } from './input.js';
import { showRequestPicture, showRequests } from './requests.js';
import { showTimeline } from './timeline.js';

/** @typedef {{id: string, key: string, origin: string, status: keyof typeof statuses}} Session */
/** @typedef {{sessions: Session[], requests: import('./requests.js').Request[], timeline: import('./timeline.js').Entry[]}} State */
/** @typedef {{jpeg?: string, width: number, height: number, raw?: boolean, dialog?: import('./input.js').Dialog, session?: string, request?: string}} Picture */

/** A word for each status, and a sentence. */
const statuses = {
  running: ['running', 'Secrets are masked in pink, as they are for the agent.'],
  paused: ['paused', 'Paused: the agent’s next call waits until you resume.'],
  taking: ['taking over', 'Waiting for the agent’s call to end…'],
  yours: ['yours', 'You have the browser, unmasked. The agent waits, and sees nothing. Shift+Esc moves the keyboard out of this view.'],
  taken: ['taken over', 'Someone else has taken over. The view returns when they hand back.'],
};
const statusRefused = 4401;

/** @param {string} id */
const element = (id) => byId(id, HTMLElement);
const view = byId('view', HTMLImageElement);

/** @type {WebSocket | undefined} */
let socket;
/** @type {State} */
let state = { sessions: [], requests: [], timeline: [] };
/** @type {Picture | undefined} */
let picture;
let selected = '';
/** @type {string | undefined} What the server was last told to show. */
let watching;

const current = () => state.sessions.find(({ id }) => id === selected);

/** @param {{do: string, session?: string, note?: string, input?: import('./input.js').Input}} command */
function send(command) {
  if (socket?.readyState !== WebSocket.OPEN) return;
  if (command.do !== 'input' && command.do !== 'watch') element('error').hidden = true;
  socket.send(JSON.stringify({ session: selected, ...command }));
}

/** @param {string} id */
function nameOf(id) {
  const session = state.sessions.find((other) => other.id === id);
  return [session?.key, `session ${id.slice(-4)}`].filter(Boolean).join(', ');
}

/** @param {string} id */
function select(id) {
  if (id !== selected) picture = undefined;
  selected = id;
}

function render() {
  const mine = state.sessions.find(({ status }) => status === 'yours' || status === 'taking');
  select((mine ?? current() ?? state.sessions[0])?.id ?? '');
  const wanted = document.hidden && !mine ? '' : selected; // a hidden page costs the session nothing
  if (wanted !== watching) send({ do: 'watch', session: wanted });
  watching = wanted;

  const waiting = state.requests.filter(({ kind, session }) => kind !== 'take_over' || session !== mine?.id);
  document.title = `${waiting.length ? `(${waiting.length}) Waiting for you · ` : ''}seawall console`;
  showRequests(waiting, nameOf, send);
  const reason = state.requests.find((request) => !waiting.includes(request));
  Object.assign(element('reason'), { hidden: !reason, textContent: reason?.question ?? '' });
  renderSessions(Boolean(mine));
  const session = current();
  element('empty').hidden = Boolean(session);
  element('session').hidden = !session;
  if (session) renderSession(session);
}

/** @param {boolean} locked */
function renderSessions(locked) {
  const list = element('sessions');
  while (list.children.length > state.sessions.length) list.lastChild?.remove();
  state.sessions.forEach(({ id, status }, i) => Object.assign(list.children[i] ?? list.appendChild(make('button', {})), {
    textContent: `${nameOf(id)} · ${statuses[status][0]}`,
    ariaCurrent: String(id === selected),
    disabled: locked && id !== selected,
    onclick() {
      select(id);
      render();
    },
  }));
}

/** @param {Session} session */
function renderSession({ origin, status }) {
  const yours = status === 'yours';
  const began = yours && element('keys').hidden;
  element('origin').textContent = origin || 'No page yet';
  element('caption').textContent = statuses[status][1] ?? '';
  element('pause').textContent = status === 'paused' ? 'Resume' : 'Pause';
  element('pause').hidden = element('take-over').hidden = status !== 'running' && status !== 'paused';
  element('hand-back').hidden = element('keys').hidden = !yours;
  element('screen').classList.toggle('yours', yours);
  if (began) element('keys').focus();
  renderView(status);
  showTimeline(state.timeline);
}

/** @param {Session['status'] | undefined} status */
function renderView(status) {
  const fits = status !== 'taken' && Boolean(picture?.raw) === (status === 'yours');
  showPicture(view, fits ? picture?.jpeg : undefined);
  showDialog(fits ? picture?.dialog : undefined);
  element('no-view').hidden = !view.hidden;
  element('no-view').textContent = status === 'taken' ? 'Hidden during the take-over.' : 'No picture: the page is loading, shows a dialog or does not answer.';
}

/** @param {{state?: State, picture?: Picture, error?: string}} message */
function receive(message) {
  if (message.error) {
    Object.assign(element('error'), { hidden: false, textContent: `That did not work: ${message.error}` });
  } else if (message.state) {
    state = message.state;
    Object.assign(element('connection'), { textContent: 'Connected', className: '' });
    Object.assign(element('main'), { hidden: false, inert: false });
    render();
  } else if (message.picture?.request) {
    showRequestPicture(message.picture.request, message.picture.jpeg);
  } else if (message.picture?.raw || message.picture?.session === selected) {
    picture = message.picture;
    renderView(current()?.status);
  }
}

/** @param {string} why */
function askForKey(why) {
  sessionStorage.removeItem('credential');
  element('main').hidden = true;
  element('sign-in').hidden = false;
  element('connection').textContent = why;
  element('key').focus();
}

function connect() {
  const credential = sessionStorage.getItem('credential');
  if (!credential) {
    askForKey('Not signed in');
    return;
  }
  element('sign-in').hidden = true;
  const opened = new WebSocket(`${location.origin.replace('http', 'ws')}/socket`);
  socket = opened;
  watching = undefined;
  opened.onopen = () => opened.send(JSON.stringify({ credential }));
  opened.onmessage = (event) => receive(JSON.parse(event.data));
  opened.onclose = ({ code }) => {
    showPicture(view, undefined);
    document.title = 'Disconnected · seawall console';
    Object.assign(element('connection'), { textContent: 'Connection lost. Trying again…', className: 'lost' });
    element('main').inert = true;
    if (code === statusRefused) askForKey('That credential does not open this console');
    else setTimeout(connect, 2000);
  };
}

element('sign-in').onsubmit = (event) => {
  event.preventDefault();
  sessionStorage.setItem('credential', byId('key', HTMLInputElement).value.trim());
  byId('sign-in', HTMLFormElement).reset();
  connect();
};
element('hand-back').onsubmit = (event) => {
  event.preventDefault();
  send({ do: 'hand_back', note: byId('hand-back-note', HTMLInputElement).value });
  byId('hand-back', HTMLFormElement).reset();
};
element('take-over').onclick = () => send({ do: 'take_over' });
element('pause').onclick = () => send({ do: current()?.status === 'paused' ? 'resume' : 'pause' });
element('end').onclick = () => confirm('End this session, and close its tabs?') && send({ do: 'end' });
document.onvisibilitychange = () => element('main').inert || render();
passInput(() => (picture?.raw && current()?.status === 'yours' ? picture : undefined), (input) => send({ do: 'input', input }));

if (location.hash) {
  sessionStorage.setItem('credential', location.hash.slice(1));
  history.replaceState(null, '', '/');
}
connect();
