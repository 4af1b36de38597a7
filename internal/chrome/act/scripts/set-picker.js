/**
 * Sets a date, colour or range input as the browser's own picker would.
 * @this {HTMLInputElement}
 * @param {string} value
 * @returns {'malformed' | 'reverted' | 'set'}
 */
function setPicker(value) {
  const old = this.value;
  this.value = value;
  const taken = this.value;
  if (this.type === 'range' ? +taken !== +value : this.type === 'color' ? taken !== value.toLowerCase() : value && !taken) {
    this.value = old;
    return 'malformed';
  }
  this.focus();
  this.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  this.dispatchEvent(new Event('change', { bubbles: true }));
  return this.value === taken ? 'set' : 'reverted';
}
