import { byId, make, showPicture } from './dom.js';

/**
 * @typedef {object} Request
 * @property {string} id
 * @property {string} session
 * @property {string} kind
 * @property {string} question
 * @property {{name: string, value: string}[]} [form]
 * @property {{x: number, y: number, w: number, h: number}} [target]
 */
/** @typedef {(command: {do: string, session: string, request?: string, note?: string, value?: string}) => void} Send */

/** @type {Map<string, {card: HTMLElement, image: HTMLImageElement}>} */
const cards = new Map();

/** How long a new card ignores its buttons, so that a click meant for the one before it approves nothing. */
const armingTime = 500;

/**
 * Adds and removes cards. Those that stay keep what has been typed into them.
 * @param {Request[]} requests
 * @param {(session: string) => string} nameOf
 * @param {Send} send
 */
export function showRequests(requests, nameOf, send) {
  const before = [...cards.keys()].join();
  for (const [id, { card }] of cards) {
    if (requests.some((request) => request.id === id)) continue;
    card.remove();
    cards.delete(id);
  }
  for (const request of requests.filter(({ id }) => !cards.has(id))) {
    const image = make('img', { alt: 'The page, with its secrets masked', hidden: true });
    const card = make('article', { className: 'card request' }, formOf(request, nameOf(request.session), send), figureOf(request, image));
    cards.set(request.id, { card, image });
    byId('requests', HTMLElement).append(card);
  }
  if (before === [...cards.keys()].join()) return;
  for (const button of document.querySelectorAll('.request .primary')) {
    button.toggleAttribute('disabled', true);
    setTimeout(() => button.toggleAttribute('disabled', false), armingTime);
  }
}

/**
 * @param {string} id
 * @param {string | undefined} jpeg
 */
export function showRequestPicture(id, jpeg) {
  const image = cards.get(id)?.image;
  if (!image?.parentElement) return;
  showPicture(image, jpeg);
  image.parentElement.hidden = !jpeg;
}

/**
 * @param {Request} request
 * @param {HTMLImageElement} image
 */
function figureOf({ target }, image) {
  const figure = make('figure', { hidden: true }, image);
  if (target) {
    const mark = figure.appendChild(make('div', { className: 'target' }));
    Object.assign(mark.style, { left: `${target.x * 100}%`, top: `${target.y * 100}%`, width: `${target.w * 100}%`, height: `${target.h * 100}%` });
  }
  return figure;
}

/**
 * @param {Request} request
 * @param {string} sessionName
 * @param {Send} send
 */
function formOf({ id, session, kind, question, form: fields = [] }, sessionName, send) {
  const [heading, yes] = { value: ['Secret needed', 'Fill it in'], take_over: ['Help needed', 'Take over now'] }[kind] ?? ['Approval needed', 'Approve'];
  const note = make('input', { ariaLabel: 'Note for the agent', placeholder: 'If you deny: a note for the agent', maxLength: 500 });
  const secret = make('input', { type: 'password', autocomplete: 'off', required: true });
  const agree = () => send({ do: kind === 'take_over' ? 'take_over' : 'approve', session, request: id, value: secret.value });
  const form = make('form', {},
    make('p', { className: 'kind' }, `${heading} · ${sessionName}`),
    make('h2', {}, question),
    make('dl', { hidden: fields.length === 0 }, ...fields.flatMap(({ name, value }) => [make('dt', {}, name), make('dd', {}, value)])),
    ...(kind === 'value' ? [make('label', {}, 'Secret', secret)] : []),
    note,
    make('div', { className: 'bar' },
      make('button', { className: 'primary' }, yes),
      make('button', { type: 'button', className: 'danger', onclick: () => send({ do: 'deny', session, request: id, note: note.value }) }, 'Deny')));
  note.onkeydown = (event) => event.key !== 'Enter'; // Enter in a note for a refusal must not approve
  form.onsubmit = (event) => {
    event.preventDefault();
    agree();
  };
  return form;
}
