/**
 * Saves how far everything around a node is scrolled, for restore-scroll.js.
 * Called on no node, it takes the element that has the focus.
 * @this {unknown}
 */
function saveScroll() {
  /** @type {(Node & {assignedSlot?: ?Element}) | null | undefined} */
  let node = this instanceof Node ? this : document.activeElement;
  globalThis.savedScroll = [];
  for (; node; node = node.assignedSlot ?? node.parentNode ?? /** @type {Partial<ShadowRoot>} */ (node).host) {
    if (node instanceof Element) globalThis.savedScroll.push({ element: node, left: node.scrollLeft, top: node.scrollTop });
  }
}
