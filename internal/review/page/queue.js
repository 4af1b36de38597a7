// The groups of what remains or was removed, and the samples of one.

import { ask } from './api.js';
import { byId, make } from './dom.js';
import { button, choose, count, followKeys, line } from './list.js';

const list = byId('groups', HTMLElement);
const details = byId('group', HTMLElement);
followKeys(list);

/** @type {Set<string>} the groups that have been opened on this page */
const seen = new Set();

/** @param {Group} group */
const keyOf = ({ kind, place, name, host }) => JSON.stringify([kind, place, name, host]);

/** @param {Group} group */
const titleOf = ({ kind, name, host }) => name || host || (kind === 'uninspected' ? 'Side files' : 'Values with no name');

/**
 * @param {Group[]} groups
 * @param {{index: number}} position of the chosen one; it is kept up to date
 * @param {ReviewActions} actions
 */
export function showQueue(groups, position, actions) {
  /** @param {number} index */
  const open = (index) => {
    const group = groups[index];
    position.index = Math.max(index, 0);
    choose(list, index);
    list.querySelectorAll('button')[index]?.classList.add('done');
    if (group) seen.add(keyOf(group));
    details.replaceChildren(...group ? describe(group, actions) : [make('p', { className: 'bar detail' }, 'There is nothing here.')]);
    const opened = groups.filter((each) => seen.has(keyOf(each))).length;
    byId('queue-hint', HTMLElement).textContent = `You have opened ${opened} of ${count(groups.length, 'group')}. The arrow keys move through them.`;
  };
  list.replaceChildren(...groups.map((group, index) => line(
    [titleOf(group), group.count.toLocaleString('en'), group.reason, group.place ?? ''], seen.has(keyOf(group)) ? 'done' : '', () => open(index))));
  open(Math.min(position.index, groups.length - 1));
}

/**
 * @param {Group} group
 * @param {ReviewActions} actions
 */
function describe(group, actions) {
  const { kind, name, host, names, place, reason } = group;
  const isBody = kind === 'uninspected' || kind === 'withheld';
  const choices = [];
  if (host) choices.push(button('Drop this host', () => actions.decide({ action: 'drop', about: 'host', name: host })));
  if (name && kind === 'uninspected') choices.push(button('Drop this kind of body', () => actions.decide({ action: 'drop', about: 'body', name })));
  if (name && kind === 'removed') choices.push(button('Keep this name', () => actions.decide({ action: 'keep', about: 'name', name }), 'danger'));
  else if (name && !isBody) choices.push(button('Redact this name', () => actions.decide({ action: 'redact', about: 'name', name }), 'primary'));
  const facts = [`${count(group.count, kind === 'host' ? 'entry' : 'time', kind === 'host' ? 'entries' : undefined)}${place ? `, in: ${place}` : ''}.`, `Why: ${reason}.`];
  if (names) facts.push(`Names: ${names.join(', ')}.`);
  return [
    make('div', { className: 'bar' }, make('h2', {}, titleOf(group)), ...choices),
    make('p', { className: 'bar detail' }, facts.join(' ')),
    ...group.samples.map((sample) => describeSample(group, sample, actions)),
  ];
}

/**
 * @param {Group} group
 * @param {Sample} sample
 * @param {ReviewActions} actions
 */
function describeSample(group, { entry, place, name, before, text, after, index, offset, length }, actions) {
  const value = make('mark', {}, text);
  const where = { entry, place, name, index, offset, length };
  const choices = [];
  if (length && group.kind === 'removed') {
    const reveal = button('Show the original', async () => {
      const original = reveal.textContent === 'Hide it' ? undefined : await ask('reveal', where);
      value.textContent = original ?? text;
      reveal.textContent = original === undefined ? 'Show the original' : 'Hide it';
    });
    choices.push(reveal, button('Keep this value', () => actions.decide({ action: 'keep', about: 'value', ...where }), 'danger'));
  } else if (length) {
    choices.push(button('Redact this value', () => actions.decide({ action: 'redact', about: 'value', ...where })));
    if (name && !group.name) choices.push(button(`Redact the name ${name}`, () => actions.decide({ action: 'redact', about: 'name', name })));
  }
  if (entry) choices.push(button(`Open entry ${entry}`, () => actions.openEntry(entry)));
  return make('div', { className: 'item' },
    make('p', { className: 'detail' }, place), make('p', { className: 'text' }, before, value, after), make('div', { className: 'bar' }, ...choices));
}
