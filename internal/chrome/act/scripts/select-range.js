/**
 * Selects a range in two calls: the first is on the node where it starts, the second on the node where it ends.
 * @this {Node}
 * @param {number} offset
 * @param {boolean} isEnd
 * @returns {Promise<boolean>} whether the editor has left the selection as it was made
 */
async function selectRange(offset, isEnd) {
  if (!isEnd) {
    globalThis.rangeStart = [this, offset];
    return true;
  }
  const selection = /** @type {Selection} */ (getSelection());
  selection.setBaseAndExtent(...rangeStart, this, offset);
  const selected = selection.toString();
  // An editor learns of a new selection from an event, and may answer with one of its own.
  await new Promise((done) => {
    requestAnimationFrame(() => setTimeout(done));
    setTimeout(done, 100);
  });
  return this.isConnected && selection.toString() === selected;
}
