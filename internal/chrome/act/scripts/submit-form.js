/**
 * Submits this element's form as its button would, unless the form is invalid.
 * @this {HTMLFormElement | HTMLButtonElement}
 * @returns {'none' | 'invalid' | 'disabled' | 'sent'}
 */
function submitForm() {
  const form = this instanceof HTMLFormElement ? this : this.form ?? this.closest('form');
  if (!form) return 'none';
  // A form's own members are shadowed by controls of the same name.
  const proto = HTMLFormElement.prototype;
  /** @param {HTMLButtonElement} control */
  const submits = (control) => ['submit', 'image'].includes(control.type);
  const controls = /** @type {HTMLButtonElement[]} */ ([...Reflect.get(proto, 'elements', form)]);
  const button = !(this instanceof HTMLFormElement) && submits(this) ? this : controls.find(submits);
  if (!Reflect.get(proto, 'noValidate', form) && !button?.formNoValidate && !proto.checkValidity.call(form)) return 'invalid';
  if (button?.disabled) return 'disabled';
  proto.requestSubmit.call(form, button);
  return 'sent';
}
