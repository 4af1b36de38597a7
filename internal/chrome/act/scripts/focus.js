/**
 * Focuses this element. With selectAll it selects all that the element holds; otherwise
 * an element that did not have the focus gets the caret at its end.
 * @this {HTMLInputElement}
 * @param {boolean} selectAll
 * @returns {'refused' | 'focused' | 'unseen'} 'unseen' for a transparent text area that only relays keys
 */
function focusElement(selectAll) {
  const root = /** @type {Document | ShadowRoot} */ (this.getRootNode());
  // Of nested editors, only the outermost takes the focus.
  /** @type {HTMLElement} */
  let host = this;
  while (host.isContentEditable && !('select' in host) && host.parentElement?.isContentEditable && host.parentElement !== document.documentElement) {
    host = host.parentElement;
  }
  const hadFocus = root.activeElement === host && (host === this || this.contains(getSelection()?.anchorNode ?? null));
  if (selectAll) noteStillness.call(this);
  host.focus();
  if (root.activeElement !== host) return 'refused';
  if (selectAll && this.localName === 'textarea' && !this.value && this.offsetHeight <= 24 && getComputedStyle(this).opacity === '0') return 'unseen';
  if (selectAll && typeof this.select === 'function') {
    this.select();
  } else if (selectAll || (!hadFocus && host !== this)) {
    getSelection()?.selectAllChildren(this);
    if (!selectAll) getSelection()?.collapseToEnd();
  } else if (!hadFocus && (typeof this.select === 'function' || this.isContentEditable)) {
    getSelection()?.modify('move', 'forward', 'documentboundary');
  }
  return 'focused';
}
