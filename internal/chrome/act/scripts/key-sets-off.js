/**
 * Reports whether a key that is pressed now would set off this control.
 * @this {HTMLButtonElement}
 * @param {string} key
 * @param {boolean} alt
 */
function keySetsOff(key, alt) {
  if (alt && this.accessKey && this.accessKey.toLowerCase() === key.toLowerCase()) return true;
  const focused = /** @type {HTMLInputElement | null} */ (/** @type {Document | ShadowRoot} */ (this.getRootNode()).activeElement);
  if (!focused || focused === document.body) return false;
  const typing = focused.matches(':read-write');
  const target = this instanceof HTMLLabelElement ? this.control : this;
  if (this.id && focused.getAttribute('aria-activedescendant') === this.id) return key === 'Enter' || (key === ' ' && !typing);
  if (this.localName === 'option') return focused.contains(this); // any key may choose it
  if (target?.contains(focused) && !typing) return key === 'Enter' || key === ' ';
  if (key !== 'Enter' || focused.matches('button, a[href], [type=submit], [type=button], [role=button]')) return false;
  // Enter in a field sends its form, and many a dialog does the same by script.
  const group = focused.form ?? focused.closest('form, dialog, [role=dialog], [role=alertdialog]');
  return group ? this.form === group || group.contains(this) : false;
}
