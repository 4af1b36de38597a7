/**
 * Reports every record of some IndexedDB object stores, so that the firewall can learn from them.
 * @param {string} expectedOrigin the origin that the document must have
 * @param {{database: string, name: string}[] | null | undefined} stores the stores to read, or nothing for all
 * @returns {Promise<number>} how many databases the origin has
 */
async function readStores(expectedOrigin, stores) {
  if (origin !== expectedOrigin) throw new RangeError('the document has another origin');
  const reportLength = 1 << 20;

  /** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
  const resultOf = (request) => new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
    globalThis.ownListeners += 2;
  });

  /** @param {unknown} record written as JSON, without its binary parts and cycles */
  const textOf = (record) => {
    if (typeof record === 'string') return record;
    const seen = new Set();
    return JSON.stringify(record, (_, value) => {
      if (typeof value === 'bigint') return String(value);
      if (typeof value !== 'object' || value === null) return value;
      if (seen.has(value) || value instanceof ArrayBuffer || ArrayBuffer.isView(value)) return undefined;
      seen.add(value);
      if (value instanceof Map) return [...value].map(([key, item]) => ({ [typeof key === 'string' ? key : '']: item }));
      return value instanceof Set ? [...value] : value;
    }) ?? '';
  };

  /**
   * Each batch has a transaction of its own, so that the page's writes need not wait for the whole store.
   * @param {IDBDatabase} db
   * @param {string} name
   */
  const readStore = async (db, name) => {
    let range = null;
    for (let count = 16; ;) {
      const store = db.transaction(name).objectStore(name);
      /** @type {[IDBValidKey[], unknown[]]} */
      const [keys, records] = await Promise.all([resultOf(store.getAllKeys(range, count)), resultOf(store.getAll(range, count))]);
      const items = [];
      let length = 1;
      for (const [i, key] of keys.entries()) {
        const text = textOf(records[i]);
        length += text.length;
        items.push([typeof key === 'string' ? key : '', text]);
        if (typeof records[i] === 'string') items.push([name, text]); // as in a store named "tokens"
      }
      seawallReport(JSON.stringify({ kind: 'stored', items }));
      if (keys.length < count) return;
      range = IDBKeyRange.lowerBound(keys.at(-1), true);
      count = Math.min(Math.ceil(count * reportLength / length), count * 8, 4096);
    }
  };

  const databases = await indexedDB.databases();
  for (const { name: database = '' } of databases) {
    const wanted = stores?.filter((store) => store.database === database).map((store) => store.name);
    if (wanted?.length === 0) continue;
    // The page may upgrade the database meanwhile. That closes our connection, and the read starts again.
    for (let upgraded = true; upgraded;) {
      upgraded = false;
      const request = indexedDB.open(database);
      request.onupgradeneeded = () => request.transaction?.abort(); // it was deleted: do not make it again
      globalThis.ownListeners++;
      const db = await resultOf(request).catch(() => null);
      if (!db) break;
      db.onversionchange = () => {
        upgraded = true;
        db.close();
      };
      globalThis.ownListeners++;
      for (const name of db.objectStoreNames) {
        // The page cannot read a damaged store either.
        if (!wanted || wanted.includes(name)) await readStore(db, name).catch(() => {});
      }
      db.close();
    }
  }
  return databases.length;
}
