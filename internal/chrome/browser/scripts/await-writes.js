/**
 * Resolves once the IndexedDB writes that are under way have committed: a page may show a value
 * while it is still storing it. It gives up on a transaction that stays open for two seconds.
 */
async function awaitWrites() {
  /** @param {IDBDatabaseInfo} database */
  const committed = ({ name = '' }) => new Promise((resolve) => {
    const request = indexedDB.open(name);
    request.onupgradeneeded = () => request.transaction?.abort(); // it was deleted: do not make it again
    request.onerror = resolve;
    request.onsuccess = () => {
      const db = request.result;
      const stores = [...db.objectStoreNames];
      if (stores.length) {
        // A read starts only after the earlier writes to its stores have ended.
        const transaction = db.transaction(stores);
        transaction.objectStore(stores[0]).getKey(0);
        transaction.oncomplete = transaction.onabort = resolve;
        globalThis.ownListeners += 2;
      } else {
        resolve(null);
      }
      db.close();
    };
    globalThis.ownListeners += 3;
  });
  const all = Promise.all((await indexedDB.databases()).map(committed));
  const timeout = AbortSignal.timeout(2000); // setTimeout would look like the page's own timer to noteStillness
  globalThis.ownListeners++;
  await Promise.race([all, new Promise((resolve) => { timeout.onabort = resolve; })]);
}
