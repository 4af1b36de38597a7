/**
 * Returns the validation message and the box of the field that has the focus in a node's tree.
 * @this {Node}
 */
function validationMessage() {
  let field = /** @type {Document | ShadowRoot} */ (this.getRootNode()).activeElement;
  while (field?.shadowRoot?.activeElement) field = field.shadowRoot.activeElement;
  const text = /** @type {?HTMLInputElement} */ (field)?.validationMessage;
  return field && text ? { text, ...field.getBoundingClientRect().toJSON() } : null;
}
