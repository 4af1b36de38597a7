/**
 * Reports whether the pointer is on this element or its parent.
 * @this {Element}
 * @returns {boolean}
 */
function isHovered() {
  return this.matches(':hover') || !!this.parentElement?.matches(':hover');
}
