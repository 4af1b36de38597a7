/**
 * Scrolls this element into view at once.
 * @this {Element}
 * @param {ScrollLogicalPosition} block
 * @param {ScrollLogicalPosition} inline
 */
function scrollIntoView(block, inline) {
  this.scrollIntoView({ block, inline, behavior: 'instant' });
}
