import { byId, make } from './dom.js';

/**
 * @typedef {object} Entry
 * @property {string} at
 * @property {'call' | 'blocked' | 'person'} kind
 * @property {string} title
 * @property {string} [detail]
 * @property {string} [outcome]
 * @property {number} [millis]
 * @property {Record<string, number>} [redactions]
 */

let shown = '';

/**
 * Lists the entries, newest first.
 * @param {Entry[]} entries
 */
export function showTimeline(entries) {
  const now = JSON.stringify(entries);
  if (now !== shown) byId('timeline', HTMLElement).replaceChildren(...entries.map(itemOf).reverse());
  shown = now;
}

/** @param {Entry} entry */
function itemOf({ at, kind, title, detail, outcome, millis = 0, redactions = {} }) {
  const name = kind === 'person' ? `A person ${title.replace('_', ' ')}` : title.replace(/^browser_/, '');
  return make('li', {},
    make('time', { dateTime: at }, new Date(at).toLocaleTimeString([], { hourCycle: 'h23' })),
    make('p', { className: kind },
      make('strong', {}, name), ' ',
      make('span', { className: outcome === 'ok' ? 'detail' : 'failed' }, outcome ?? ''),
      make('span', { className: 'detail' }, kind === 'call' ? ` · ${millis} ms` : '')),
    make('p', { className: 'detail' }, detail ?? ''),
    ...Object.entries(redactions).map(([reason, count]) => make('p', { className: 'redaction' }, `${count} redacted: ${reason}`)));
}
