/**
 * Leaves no selection, and a field's caret at its end.
 * @this {HTMLInputElement | typeof globalThis}
 */
function deselect() {
  if ('selectionStart' in this && typeof this.selectionStart === 'number') this.setSelectionRange(this.value.length, this.value.length);
  else getSelection()?.removeAllRanges();
}
