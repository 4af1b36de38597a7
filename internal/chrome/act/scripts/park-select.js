/**
 * Parks a drop-down just before an option, without an event, so that one arrow key chooses that option for real.
 * @this {HTMLSelectElement}
 * @param {number} index
 * @returns {boolean} false where the key would do something else, as on a Mac, where it opens the list
 */
function parkSelect(index) {
  this.focus();
  if (this.multiple || this.size > 1 || this.selectedIndex === index || navigator.platform.startsWith('Mac') ||
    !this.matches(':focus') || getComputedStyle(this).appearance === 'base-select') return false;
  this.selectedIndex = index - 1;
  return true;
}
