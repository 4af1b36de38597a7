/**
 * Starts to watch for any sign that the page has work to do for the next frame. Call it on a field just
 * before the field gets input that triggers nothing by itself; awaitFrame then asks stayedStill.
 * Every world of a document takes its timer and frame ids from the same counters, so the ids that
 * we get show whether the page has asked for a timer or a frame in between.
 * @this {Element}
 */
function noteStillness() {
  /** @type {(request: (callback: () => void) => number, cancel: (id: number) => void) => number} */
  const nextId = (request, cancel) => {
    const id = request(() => {});
    cancel(id);
    return id;
  };
  const layout = () => JSON.stringify([this.getBoundingClientRect(), scrollX, scrollY, document.documentElement.scrollHeight]);
  const firstTimer = nextId(setTimeout, clearTimeout);
  const firstLayout = layout();
  let changed = this.getRootNode() !== document || window !== top || window.length > 0;
  const changes = new MutationObserver(() => {
    changed = true;
    changes.disconnect();
  });
  changes.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  globalThis.stayedStill = async () => {
    await new Promise((resolve) => setTimeout(resolve));
    changes.disconnect();
    if (changed || nextId(setTimeout, clearTimeout) !== firstTimer + 2) return false;
    return nextId(requestAnimationFrame, cancelAnimationFrame) === ++globalThis.framesRunUpTo &&
      layout() === firstLayout && !document.getAnimations().length;
  };
}
