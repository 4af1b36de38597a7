/**
 * Reports whether keys would go to this element.
 * @this {Element}
 * @returns {boolean}
 */
function hasFocus() {
  return this.matches(':focus');
}
