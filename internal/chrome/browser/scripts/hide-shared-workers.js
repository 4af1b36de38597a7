/**
 * Runs in the page's own world where the browser does not report shared workers. A secret that one
 * fetched could not be learned, so the page is left to do that work as it does on browsers without them.
 */
function hideSharedWorkers() {
  Reflect.deleteProperty(globalThis, 'SharedWorker');
}
