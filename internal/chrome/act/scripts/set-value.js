/**
 * Sets a field's value by script, which ignores maxlength and cannot reach another element.
 * @this {HTMLInputElement}
 * @param {string} value
 */
function setValue(value) {
  this.value = value;
  this.dispatchEvent(new InputEvent('input', { bubbles: true, composed: true, inputType: 'insertReplacementText' }));
}
