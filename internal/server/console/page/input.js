import { byId } from './dom.js';

/** @typedef {{type: string, x?: number, y?: number, dx?: number, dy?: number, button?: string, buttons?: number, clicks?: number, modifiers?: number, key?: string, text?: string}} Input */

/**
 * Returns the held keys as the DevTools protocol counts them. Command counts as Control, since the browser may be on another system.
 * @param {MouseEvent | KeyboardEvent} event
 */
const modifiersOf = (event) => (event.altKey ? 1 : 0) | (event.ctrlKey || event.metaKey ? 2 : 0) | (event.shiftKey ? 8 : 0);

/** @typedef {{type: string, message: string, default: string}} Dialog */

/**
 * Shows the page's alert, confirm or prompt, which is not part of its picture.
 * @param {Dialog | undefined} dialog
 */
export function showDialog(dialog) {
  const form = byId('dialog', HTMLFormElement);
  if (form.hidden === !dialog) return;
  form.hidden = !dialog;
  if (!dialog) {
    byId('keys', HTMLTextAreaElement).focus({ preventScroll: true });
    return;
  }
  const answer = Object.assign(byId('dialog-answer', HTMLInputElement), { hidden: dialog.type !== 'prompt', value: dialog.default });
  byId('dialog-text', HTMLElement).textContent = dialog.type === 'beforeunload' ? 'Leave this page?' : `The page says: ${dialog.message}`;
  byId('dismiss', HTMLElement).hidden = dialog.type === 'alert';
  (answer.hidden ? byId('accept', HTMLElement) : answer).focus();
}

/**
 * Passes on what a person does in the live view.
 * @param {() => {width: number, height: number} | undefined} viewport the tab's size, while they have taken over
 * @param {(input: Input) => void} send
 */
export function passInput(viewport, send) {
  const view = byId('view', HTMLImageElement);
  const keys = byId('keys', HTMLTextAreaElement);

  /**
   * @param {MouseEvent} event
   * @param {Input} input
   */
  function point(event, input) {
    const size = viewport();
    if (!size) return;
    event.preventDefault();
    const box = view.getBoundingClientRect();
    const x = (event.clientX - box.left) * size.width / box.width;
    const y = (event.clientY - box.top) * size.height / box.height;
    send({ x, y, buttons: event.buttons, modifiers: modifiersOf(event), ...input });
  }
  /** @param {MouseEvent} event */
  const press = (event) => ({ button: ['left', 'middle', 'right'][event.button] ?? 'none', clicks: event.detail || 1 });

  view.onpointerdown = (event) => view.setPointerCapture(event.pointerId);
  view.onmousedown = (event) => {
    point(event, { type: 'down', ...press(event) });
    keys.focus({ preventScroll: true });
  };
  view.onmouseup = (event) => point(event, { type: 'up', ...press(event) });
  view.onpointermove = (event) => point(event, event.pointerType === 'touch'
    ? { type: 'wheel', dx: -event.movementX, dy: -event.movementY, buttons: 0 }
    : { type: 'move', button: event.buttons & 1 ? 'left' : 'none' });
  view.addEventListener('wheel', (event) => point(event, { type: 'wheel', dx: event.deltaX, dy: event.deltaY }), { passive: false });
  view.oncontextmenu = () => !viewport();

  byId('dialog', HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    send({ type: 'accept', text: byId('dialog-answer', HTMLInputElement).value });
  };
  byId('dismiss', HTMLElement).onclick = () => send({ type: 'dismiss' });

  keys.onkeydown = (event) => {
    const modifiers = modifiersOf(event);
    if (event.key === 'Escape' && event.shiftKey) {
      byId('hand-back-note', HTMLInputElement).focus();
      return;
    }
    // A paste, an accent, AltGr and a phone's keyboard all end as text in the field.
    const becomesText = event.isComposing || ['Dead', 'Unidentified', 'Process'].includes(event.key) ||
      (modifiers & 2 && event.key.toLowerCase() === 'v') || (event.key.length === 1 && (event.altKey || event.key > '~'));
    if (becomesText) return;
    event.preventDefault();
    send({ type: 'key', key: event.key, modifiers });
  };
  const flush = () => {
    if (keys.value) send({ type: 'text', text: keys.value });
    keys.value = '';
  };
  keys.addEventListener('input', (event) => (event instanceof InputEvent && event.isComposing) || flush());
  keys.addEventListener('compositionend', flush);
}
