/**
 * Waits until the document has painted some content, or for a time. The browser ends
 * its own wait only with a frame, so this keeps asking for them.
 * @param {number} milliseconds
 */
async function awaitPaint(milliseconds) {
  const deadline = performance.now() + milliseconds;
  while (!performance.getEntriesByName('first-contentful-paint').length && performance.now() < deadline) {
    await new Promise((resolve) => {
      requestAnimationFrame(resolve);
      setTimeout(resolve, 100);
    });
  }
}
