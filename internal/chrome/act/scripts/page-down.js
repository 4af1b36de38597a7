/**
 * Scrolls the list that this option is in by the list's own height.
 * @this {Element}
 */
function pageDown() {
  for (let box = this.parentElement, level = 0; box && box !== document.body && level < 5; box = box.parentElement, level++) {
    if (box.scrollHeight > box.clientHeight + 1 && getComputedStyle(box).overflowY !== 'visible') {
      box.scrollTop += box.clientHeight;
      return;
    }
  }
}
