/**
 * Reports whether a drop-down still is where park-select.js left it.
 * @this {HTMLSelectElement}
 * @param {number} index
 * @returns {boolean}
 */
function isParked(index) {
  return (this.selectedIndex === index - 1 && index > 0) || this.selectedIndex < 0;
}
