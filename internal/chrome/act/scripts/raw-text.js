/**
 * Returns what a field, a text node or an element with an EditContext holds, or null if it has none of these.
 * @this {HTMLInputElement | Text | EditContextHost}
 * @returns {string | null}
 */
function rawText() {
  if (this instanceof Text) return this.data;
  if (this instanceof HTMLInputElement || this instanceof HTMLTextAreaElement) return this.value;
  return this.editContext?.text ?? null;
}
