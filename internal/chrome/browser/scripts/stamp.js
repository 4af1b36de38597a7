/**
 * Describes what the browser's counts of layouts and style passes would miss. Two calls give the same
 * state only if no node, field or scroll position has changed between them. It cannot see into shadow trees.
 * @returns {{state: string, ownListeners: number} | null} null if the watcher does not run in this document
 */
function stamp() {
  if (!Object.hasOwn(globalThis, 'scrollCount')) return null;
  if (!Object.hasOwn(globalThis, 'changeWatch')) {
    const watch = { count: 0, observer: new MutationObserver(() => {
      watch.count++;
      watch.observer.disconnect(); // one change is enough, and a busy page pays for no more
    }) };
    globalThis.changeWatch = watch;
  }
  if (changeWatch.observer.takeRecords().length || document.getAnimations().some((a) => a.playState === 'running')) changeWatch.count++;
  changeWatch.observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  const fields = [...document.querySelectorAll('input, textarea, option')].map((element) => {
    const { value, checked, selected } = /** @type {HTMLInputElement & HTMLOptionElement} */ (element);
    return selected ?? [value, checked];
  });
  // Reading the height lays the page out, so that the browser's counts are up to date.
  const state = JSON.stringify([changeWatch.count, scrollCount, document.documentElement?.scrollHeight, scrollX, scrollY, location.href, fields]);
  return { state, ownListeners };
}
