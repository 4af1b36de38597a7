/**
 * Runs in the page's own world where the browser does not report web storage. It tells the watcher of each
 * write, and of each item that is about to go, so that a value is learned even if it is gone by the next read.
 */
function announceStorage() {
  const { prototype } = Storage;
  const dispatch = dispatchEvent.bind(globalThis);
  for (const name of /** @type {const} */ (['setItem', 'removeItem', 'clear'])) {
    /** @param {unknown} key */
    const announce = (key) => dispatch(new CustomEvent('seawall-storage', { detail: typeof key === 'string' ? key : null }));
    prototype[name] = /** @type {() => void} */ (new Proxy(prototype[name], {
      apply(method, storage, args) {
        if (name !== 'setItem') announce(args[0]);
        Reflect.apply(method, storage, args);
        if (name === 'setItem') announce(args[0]);
      },
    }));
  }
}
