/**
 * Selects a part of a field's value, or of an EditContext's text, unless that has changed since it was read.
 * @this {HTMLInputElement | EditContextHost}
 * @param {string} expected
 * @param {number} start
 * @param {number} end
 * @returns {'changed' | 'unsupported' | 'selected'}
 */
function selectInField(expected, start, end) {
  if (!(this instanceof HTMLInputElement || this instanceof HTMLTextAreaElement)) {
    if (this.editContext?.text !== expected) return 'changed';
    this.editContext.updateSelection(start, end);
    return 'selected';
  }
  if (this.value !== expected) return 'changed';
  if (this.selectionStart === null) return 'unsupported'; // an email or number field
  this.setSelectionRange(start, end);
  return 'selected';
}
