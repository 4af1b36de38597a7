/**
 * Reports what the document has stored, and returns what else a read must know of it.
 * @param {boolean} countsDatabases whether to count its IndexedDB databases. The result is then a promise.
 * @returns {{cookies: string} | Promise<{cookies: string, databases?: number}>}
 */
function lookAhead(countsDatabases) {
  globalThis.reportStorage?.();
  const cookies = document.cookie;
  return countsDatabases ? indexedDB.databases().then(({ length }) => ({ cookies, databases: length }), () => ({ cookies })) : { cookies };
}
