/**
 * Lets the page handle the next wheel event, but keeps the browser from scrolling for it, which would take an unknown time.
 * Call it again with start false for the outcome.
 * @param {boolean} start
 * @returns {Promise<boolean>} at the end, whether the page took the event for itself
 */
async function watchWheel(start) {
  const frame = () => new Promise((done) => {
    requestAnimationFrame(() => setTimeout(done));
    setTimeout(done, 100);
  });
  if (!start) return await globalThis.endWheelWatch?.() ?? false;

  let arrived = false, ignored = false, changed = false;
  const changes = new MutationObserver(() => { changed = true; });
  const listening = new AbortController();
  addEventListener('wheel', () => {
    arrived = true;
    changes.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  }, { capture: true, passive: true, signal: listening.signal });
  addEventListener('wheel', (event) => {
    ignored = event.cancelable && !event.defaultPrevented;
    event.preventDefault();
  }, { passive: false, signal: listening.signal });
  globalThis.endWheelWatch = async () => {
    for (let waited = 0; waited < 5 && !arrived; waited++) await frame();
    listening.abort();
    changes.disconnect();
    globalThis.endWheelWatch = undefined;
    return arrived && (!ignored || (changed && document.documentElement.scrollHeight <= innerHeight));
  };
  setTimeout(() => listening.abort(), 5000); // in case the call is cut off
  await frame(); // the compositor learns of the listener with the next frame
  return false;
}
