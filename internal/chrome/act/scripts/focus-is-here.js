/**
 * Reports whether keys would go to this document itself, and not to a frame in it.
 * @returns {boolean}
 */
function focusIsHere() {
  return document.hasFocus() && !document.activeElement?.matches('iframe, frame');
}
