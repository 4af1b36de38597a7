/**
 * Watches an HTML5 drag from just before it enters its target. Call it again with start false for the outcome.
 * @param {boolean} start
 * @returns {boolean} at the end, whether there was a drop, or the page changed, as a list does that sorts while one drags
 */
function watchDrop(start) {
  if (!start) return globalThis.endDropWatch?.() ?? true;
  let taken = false;
  const take = () => { taken = true; };
  const changes = new MutationObserver(take);
  changes.observe(document, { subtree: true, childList: true, characterData: true });
  addEventListener('drop', take, true);
  globalThis.endDropWatch = () => {
    changes.disconnect();
    removeEventListener('drop', take, true);
    return taken;
  };
  return false;
}
