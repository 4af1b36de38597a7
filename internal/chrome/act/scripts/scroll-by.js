/**
 * Scrolls the nearest box, in or around this node, that can move that way.
 * @this {Element | Document}
 * @param {number} left
 * @param {number} top
 * @param {boolean} onlyOwn scroll nothing but an ordinary scroller that is this node or lies in it
 * @returns {'moved' | 'at-end' | 'none'}
 */
function scrollNearest(left, top, onlyOwn) {
  /** @param {Element} e */
  const isOrdinary = (e) => e === document.scrollingElement || /auto|scroll/.test(getComputedStyle(e).overflow);
  // A virtual list may hide its overflow, and draw a scrollbar of its own.
  /** @param {Element} e */
  const isVirtual = (e) => getComputedStyle(e).overflowY === 'hidden' && e.clientHeight >= 100 && e.scrollHeight > 2 * e.clientHeight;
  /** @param {Element} e */
  const moves = (e) => ((top !== 0 && e.scrollHeight > e.clientHeight + 1) || (left !== 0 && e.scrollWidth > e.clientWidth + 1)) &&
    (isOrdinary(e) || (!onlyOwn && isVirtual(e)));
  /** @param {Element} e */
  const largestIn = (e) => [...e.querySelectorAll('*')].filter(moves).sort((a, b) => b.clientHeight * b.clientWidth - a.clientHeight * a.clientWidth)[0];

  /** @type {Element | null} */
  let box = this instanceof Document ? document.scrollingElement : this;
  if (box && !moves(box)) box = largestIn(box) ?? box;
  while (box && !moves(box)) {
    if (onlyOwn) return 'none';
    box = box.assignedSlot ?? box.parentElement ?? /** @type {ShadowRoot} */ (box.getRootNode()).host;
  }
  if (!box) return 'none';
  const { scrollLeft, scrollTop } = box;
  box.scrollBy({ left, top, behavior: 'instant' });
  return box.scrollLeft === scrollLeft && box.scrollTop === scrollTop ? 'at-end' : 'moved';
}
