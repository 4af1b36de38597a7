/**
 * Puts the caret at the end of this part of an editor, unless the selection is in it already.
 * @this {Element}
 * @returns {Promise<void>}
 */
async function caretInto() {
  const selection = /** @type {Selection} */ (getSelection());
  if (this.contains(selection.anchorNode)) return;
  let last = this;
  while (last.lastChild instanceof HTMLElement && last.lastChild.isContentEditable && last.lastChild.hasChildNodes()) last = last.lastChild;
  selection.selectAllChildren(last);
  selection.collapseToEnd();
  // An editor learns of a new selection from an event.
  await new Promise((done) => {
    requestAnimationFrame(() => setTimeout(done));
    setTimeout(done, 100);
  });
}
