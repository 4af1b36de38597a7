// The list of entries, and one entry as it will be exported.

import { ask, showError } from './api.js';
import { byId, make } from './dom.js';
import { button, choose, count, followKeys, line } from './list.js';

const list = byId('rows', HTMLElement);
const details = byId('entry', HTMLElement);
const form = byId('filter', HTMLFormElement);
const text = byId('text', HTMLInputElement);
const [host, type, show] = ['host', 'type', 'show'].map((id) => byId(id, HTMLSelectElement));
followKeys(list);

/** @type {EntryRow[]} */
let rows = [];
let chosen = 1;
/** Counts requests, so that a slow answer does not replace a later one. */
let asked = 0;

/**
 * @param {HTMLSelectElement} select
 * @param {string} all
 * @param {string[]} values
 */
function offer(select, all, values) {
  const { value } = select;
  select.replaceChildren(new Option(all, ''), ...values.map((each) => new Option(each, each, false, each === value)));
}

/**
 * @param {ReviewState} state
 * @param {ReviewActions} actions
 * @param {number} [entry] the one to open
 */
export async function showEntries(state, actions, entry = chosen) {
  offer(host, 'All hosts', state.hosts);
  offer(type, 'All types', state.types);
  /** @param {number} from */
  const load = async (from) => {
    const turn = ++asked;
    const page = await ask('entries', { text: text.value, host: host.value, type: type.value, show: show.value, from });
    if (!page || turn !== asked) return;
    rows = [...rows.slice(0, from), ...page.rows];
    list.replaceChildren(...rows.map((row) => line(
      [`${row.method} ${row.url}`, row.status, `Entry ${row.number} · ${row.type}`, row.dropped ? 'dropped' : count(row.findings, 'redaction')],
      row.dropped ? 'dropped' : '', () => open(row.number, actions))));
    choose(list, rows.findIndex(({ number }) => number === chosen));
    byId('row-count', HTMLElement).textContent = `${rows.length} of ${count(page.total, 'entry', 'entries')}`;
    Object.assign(byId('more-rows', HTMLElement), { hidden: rows.length >= page.total, onclick: () => load(rows.length) });
  };
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let typing;
  form.oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(load, 200, 0);
  };
  form.onsubmit = (event) => event.preventDefault();
  chosen = entry;
  await load(0);
  if (state.hosts.length || rows.length) await open(entry, actions);
}

/**
 * @param {number} entry
 * @param {ReviewActions} actions
 */
async function open(entry, actions) {
  chosen = entry;
  choose(list, rows.findIndex(({ number }) => number === entry));
  const view = await ask('entry', { entry });
  if (!view || chosen !== entry) return;
  const { row, parts } = view;
  const heading = make('h2', {}, `Entry ${entry}: ${row.method}, status ${row.status}`);
  if (row.dropped) {
    details.replaceChildren(make('div', { className: 'bar' }, heading), make('p', { className: 'bar detail' }, 'It is dropped. Undo that under Decisions.'));
    return;
  }
  const value = make('input', { ariaLabel: 'Text to redact', placeholder: 'Select or type a text of this entry' });
  details.onmouseup = () => { value.value = String(getSelection() ?? '').trim() || value.value; };
  const redact = async () => {
    const location = value.value ? await ask('locate', { entry, text: value.value }) : showError('Select or type the text to redact first.');
    if (location) await actions.decide({ action: 'redact', about: 'value', entry, place: 'a selection', ...location });
  };
  details.replaceChildren(
    make('div', { className: 'bar' }, heading,
      button('Drop this entry', () => actions.decide({ action: 'drop', about: 'entry', entry })),
      button('Drop this host', () => actions.decide({ action: 'drop', about: 'host', name: row.host }))),
    make('div', { className: 'bar' }, value, button('Redact this text', redact)),
    ...[...Map.groupBy(parts ?? [], ({ area }) => area)].flatMap(([area, inArea]) => [
      make('h3', {}, area),
      make('dl', { className: 'parts' }, ...inArea.flatMap((part) => [make('dt', {}, part.name), make('dd', { className: 'text' }, part.text)])),
    ]),
    make('div', { className: 'bar' }, ...new Set([row.type, ...(parts ?? []).map(({ name }) => name)]).values().filter((name) => /^[a-z]+\/[\w.+-]+$/.test(name))
      .map((name) => button(`Drop bodies of type ${name}`, () => actions.decide({ action: 'drop', about: 'body', name })))));
}
