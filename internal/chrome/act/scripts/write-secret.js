/**
 * Returns the facts that a secret's binding is checked against, as JSON. Given the facts
 * that passed, it writes the value in the same task as it checks them again, so that the
 * page cannot change them, or move the focus, between the check and the write.
 * @this {HTMLInputElement}
 * @param {string} [approved]
 * @param {string} [value]
 * @returns {string} the facts; or 'changed', 'rejected' or 'written'
 */
function writeSecret(approved, value = '') {
  if (approved) {
    this.focus();
    this.select();
  }
  // A form's controls can shadow its properties, and the document's.
  /** @type {(element: Element, name: string) => string | null} */
  const attribute = (element, name) => Element.prototype.getAttribute.call(element, name);
  const base = Reflect.get(Node.prototype, 'baseURI', document);
  /** @param {string | null} address */
  const resolve = (address) => (address ? URL.parse(address, base)?.href ?? 'invalid:' : location.href);
  const root = /** @type {Document | ShadowRoot} */ (this.getRootNode());
  const form = this.form;
  const targets = form ? [resolve(attribute(form, 'action'))] : [];
  for (const button of root.querySelectorAll('[formaction]')) {
    if (form && /** @type {HTMLButtonElement} */ (button).form === form) targets.push(resolve(attribute(button, 'formaction')));
  }
  const facts = JSON.stringify({ origin: self.origin, url: location.href, type: this.type, maxLength: this.maxLength, targets });
  if (!approved) return facts;
  if (facts !== approved || root.activeElement !== this) return 'changed';
  if (!['date', 'month', 'week', 'time', 'datetime-local'].includes(this.type)) {
    return document.execCommand('insertText', false, value) ? 'written' : 'changed';
  }

  // A date field takes no typed text, and drops a value of another form.
  const old = this.value;
  this.value = value;
  if (!this.value) {
    this.value = old;
    return 'rejected';
  }
  this.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  this.dispatchEvent(new Event('change', { bubbles: true }));
  return 'written';
}
