/**
 * Reports what is new in web storage whenever reportStorage is called. Where the browser has no events
 * for it, it also reports when announceStorage tells of a change, and when the page is left.
 * @param {boolean} browserReports whether the browser has such events
 */
function watchStorage(browserReports) {
  /** @type {Map<string, string>[]} what was last reported of each storage */
  const reported = [new Map(), new Map()];
  const hasListeners = Object.hasOwn(globalThis, 'reportStorage'); // from an earlier connection
  globalThis.reportStorage = (only) => {
    const items = [];
    try {
      for (const [i, storage] of [localStorage, sessionStorage].entries()) {
        for (const key of typeof only === 'string' ? [only] : Object.keys(storage)) {
          const value = storage.getItem(key);
          if (value === null || reported[i].get(key) === value) continue;
          reported[i].set(key, value);
          items.push([key, value]);
        }
      }
    } catch {
      // A sandboxed document has no storage.
    }
    if (items.length) seawallReport(JSON.stringify({ kind: 'stored', items }));
  };
  if (browserReports || hasListeners) return;
  addEventListener('seawall-storage', (event) => reportStorage(/** @type {CustomEvent} */ (event).detail), true);
  for (const leaving of ['beforeunload', 'pagehide']) addEventListener(leaving, () => reportStorage(), true);
}
