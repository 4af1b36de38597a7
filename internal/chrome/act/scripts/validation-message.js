/**
 * Returns the browser's message for an invalid field, or only the kind of error where the message could describe a secret.
 * @this {HTMLInputElement}
 * @param {boolean} holdsSecret
 * @returns {string}
 */
function validationMessage(holdsSecret) {
  if (!this.willValidate || this.validity.valid) return '';
  if (!holdsSecret || this.validity.valueMissing) return this.validationMessage;
  for (const kind in this.validity) {
    if (Reflect.get(this.validity, kind)) return kind;
  }
  return '';
}
