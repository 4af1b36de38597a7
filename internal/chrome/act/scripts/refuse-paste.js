/**
 * Starts or stops blocking the document's paste events.
 * @param {boolean} refuse
 */
function refusePaste(refuse) {
  const stop = globalThis.stopPaste ??= (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  if (refuse) addEventListener('paste', stop, true);
  else removeEventListener('paste', stop, true);
}
