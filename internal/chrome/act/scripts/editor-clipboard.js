/**
 * Sends a code editor a copy or paste event of our own making. The system's clipboard is not involved.
 * @this {HTMLElement}
 * @param {'copy' | 'paste'} type
 * @param {string} text what to paste
 * @returns {{handled: boolean, text: string}}
 */
function editorClipboard(type, text) {
  const clipboardData = new DataTransfer();
  if (type === 'paste') clipboardData.setData('text/plain', text);
  const handled = !this.dispatchEvent(new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }));
  if (type === 'paste') return { handled, text: '' };
  // CodeMirror 5 puts the selection in its text area, for the browser to copy.
  if (!handled && this instanceof HTMLTextAreaElement && this.closest('.CodeMirror')) return { handled: true, text: this.value };
  return { handled, text: clipboardData.getData('text/plain') };
}
