/**
 * Runs in an isolated world of every document, before the page's own scripts.
 * It reports what a later read could miss: a password that is typed and then
 * cleared, a password field that is revealed, and storage from before the session.
 * @param {boolean} inheritsState whether the browser may hold storage from before the session
 */
function watch(inheritsState) {
  /** @type {(kind: 'entered' | 'revealed', name?: string, value?: string) => void} */
  const report = (kind, name, value) => seawallReport(JSON.stringify({ kind, name, value }));
  try {
    for (const storage of inheritsState ? [localStorage, sessionStorage] : []) {
      seawallReport(JSON.stringify({ kind: 'stored', items: Object.entries(storage) }));
    }
  } catch {
    // A sandboxed document has no storage.
  }

  // In an attached browser, an earlier connection may have left its watcher running.
  if (Object.hasOwn(globalThis, 'revealed')) return;
  globalThis.revealed = [];
  // For stamp, which must add no listener of its own: the number of listeners is part of the page's state.
  globalThis.scrollCount = globalThis.ownListeners = 0;
  addEventListener('scroll', () => scrollCount++, { capture: true, passive: true });

  const wasPassword = new WeakSet();
  /** @param {HTMLInputElement} field */
  const entered = (field) => report('entered', `${field.name}#${field.id}`, field.value);

  new MutationObserver((changes) => {
    for (const { target: node, oldValue } of changes) {
      const target = /** @type {HTMLInputElement} */ (node);
      if (target.localName !== 'input' || oldValue?.toLowerCase() !== 'password' || wasPassword.has(target)) continue;
      wasPassword.add(target);
      revealed.push(target);
      report('revealed');
      entered(target);
    }
  }).observe(document, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });

  addEventListener('input', (event) => {
    const field = /** @type {HTMLInputElement} */ (event.composedPath()[0]);
    if (field.type === 'password' || wasPassword.has(field)) entered(field);
  }, true);
}
