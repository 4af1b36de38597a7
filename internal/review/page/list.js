import { make } from './dom.js';

/**
 * @param {number} n
 * @param {string} one
 * @param {string} [many]
 */
export const count = (n, one, many = `${one}s`) => `${n.toLocaleString('en')} ${n === 1 ? one : many}`;

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {string} [className]
 */
export const button = (label, onclick, className = '') => make('button', { onclick, className }, label);

/**
 * Makes a line of a list.
 * @param {[title: string, count: string, detail: string, note: string]} texts
 * @param {string} className
 * @param {() => unknown} onclick
 */
export function line([title, number, detail, note], className, onclick) {
  return make('li', {}, make('button', { className, onclick, title, tabIndex: -1 },
    make('strong', {}, title), make('span', {}, number), make('span', { className: 'detail' }, detail), make('span', { className: 'detail' }, note)));
}

/**
 * Marks a list's chosen line, which is its only stop for the Tab key.
 * @param {HTMLElement} list
 * @param {number} index
 */
export function choose(list, index) {
  list.querySelectorAll('button').forEach((each, i) => {
    each.ariaCurrent = String(i === index);
    each.tabIndex = i === Math.max(index, 0) ? 0 : -1;
  });
}

/**
 * Lets the arrow keys, Home and End move through a list.
 * @param {HTMLElement} list
 */
export function followKeys(list) {
  list.onkeydown = (event) => {
    const lines = [...list.querySelectorAll('button')];
    const at = lines.findIndex((each) => each === event.target);
    const next = lines[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: lines.length - 1 }[event.key] ?? -1];
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.click();
  };
}
