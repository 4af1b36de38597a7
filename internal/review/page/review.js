import { ask } from './api.js';
import { byId, make } from './dom.js';
import { showEntries } from './entries.js';
import { button, count } from './list.js';
import { showQueue } from './queue.js';

const views = /** @type {const} */ (['remaining', 'removed', 'entries', 'decisions']);
const main = /** @type {HTMLElement} */ (document.querySelector('main'));
const status = byId('status', HTMLElement);
const exported = byId('exported', HTMLElement);
const positions = { remaining: { index: 0 }, removed: { index: 0 } };

/** @type {typeof views[number]} */
let view = 'remaining';
let state = await ask('state', {});

/** @type {ReviewActions} */
const actions = {
  decide: (decision) => change('decide', decision),
  async openEntry(entry) {
    view = 'entries';
    await show(entry);
    byId('entry', HTMLElement).querySelector('button')?.focus();
  },
};

/**
 * @param {'decide' | 'undo'} route
 * @param {Decision} decision
 */
async function change(route, decision) {
  if (main.ariaBusy === 'true') return; // a second press must not decide on whatever comes next in the queue
  main.ariaBusy = 'true';
  status.textContent = 'Redacting…';
  const next = await ask(route, decision);
  status.textContent = '';
  if (next) {
    state = next;
    exported.hidden = true; // those files are no longer the latest
    await show();
    const last = route === 'decide' ? next.decisions.at(-1) : undefined;
    status.textContent = last ? `Saved: ${last.text}.` : 'Undone.';
    Object.assign(byId('undo', HTMLElement), { hidden: !last, onclick: () => last && change('undo', last.decision) });
    /** @type {HTMLElement} */ (main.querySelector('.split:not([hidden]) .list [tabindex="0"]') ?? byId(`to-${view}`, HTMLElement)).focus();
  }
  main.ariaBusy = 'false';
}

/** @param {number} [entry] the one to open */
async function show(entry) {
  if (!state) return;
  const { counts, overruled, decisions } = state;
  byId('file', HTMLElement).textContent = `review of ${state.file}`;
  byId('summary', HTMLElement).replaceChildren(
    `${count(counts.entries, 'entry', 'entries')}, ${count(counts.findings, 'value')} redacted, ${count(counts.withheld, 'body', 'bodies')} withheld`,
    state.more_groups ? `. ${count(state.more_groups, 'more group')} will be listed as these are decided` : '',
    make('span', { className: 'kept' }, overruled ? `, ${overruled} overruled` : ''));
  const labels = { remaining: `Remaining (${state.remaining.length})`, removed: `Removed (${state.removed.length})`, entries: 'Entries', decisions: `Decisions (${decisions.length})` };
  for (const name of views) Object.assign(byId(`to-${name}`, HTMLElement), { textContent: labels[name], ariaCurrent: String(name === view) });
  byId('queue', HTMLElement).hidden = view !== 'remaining' && view !== 'removed';
  for (const name of ['entries', 'decisions']) byId(name, HTMLElement).hidden = view !== name;
  main.hidden = false;

  if (view === 'entries') await showEntries(state, actions, entry);
  else if (view !== 'decisions') showQueue(state[view], positions[view], actions);
  byId('decisions', HTMLElement).replaceChildren(
    make('p', { className: 'bar detail' }, 'Each decision is saved as you make it. Those on a name, a host or a kind of body carry over to other files.'),
    ...decisions.map(({ decision, text, applies }) => make('div', { className: 'item decision' },
      make('p', { className: applies ? decision.action === 'keep' ? 'kept' : '' : 'detail' }, applies ? text : `${text}, in another file`),
      Object.assign(button('Undo', () => change('undo', decision)), { ariaLabel: `Undo: ${text}` }))));
}

for (const name of views) {
  byId(`to-${name}`, HTMLElement).onclick = () => {
    view = name;
    return show();
  };
}

byId('export', HTMLElement).onclick = async () => {
  const result = await ask('export', {});
  if (!result) return;
  exported.replaceChildren(
    make('h2', {}, 'Exported'), make('p', {}, `Wrote ${result.files.join(', ')}.`), make('p', { className: 'detail' }, `SHA-256 ${result.sha256}`),
    make('p', {}, 'To sign off, run this with your own key and name:'), make('code', {}, result.sign));
  exported.hidden = false;
  exported.focus();
};

await show();
