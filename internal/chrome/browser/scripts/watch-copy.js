/**
 * Runs in the page's own world. Until stop is called, it takes what the page's scripts
 * copy, in place of the system's clipboard.
 * @returns {{text: string, stop: () => void}}
 */
function watchCopy() {
  const clipboard = globalThis.Clipboard?.prototype ?? {}; // an insecure page has none
  const { writeText, write } = clipboard;
  const { execCommand } = Document.prototype;
  const watch = {
    text: '',
    stop() {
      Object.assign(clipboard, { writeText, write });
      Document.prototype.execCommand = execCommand;
    },
  };

  clipboard.writeText = async (text) => {
    watch.text = String(text);
  };
  clipboard.write = async (items) => {
    const item = items.find(({ types }) => types.includes('text/plain'));
    if (item) watch.text = await (await item.getType('text/plain')).text();
  };
  Document.prototype.execCommand = function (command, ...rest) {
    if (String(command).toLowerCase() !== 'copy') return execCommand.call(this, command, ...rest);
    let focused = this.activeElement ?? this.documentElement;
    while (focused.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
    const clipboardData = new DataTransfer();
    const handled = !focused.dispatchEvent(new ClipboardEvent('copy', { bubbles: true, cancelable: true, composed: true, clipboardData }));
    const { value, selectionStart, selectionEnd } = /** @type {HTMLInputElement} */ (focused);
    const selected = selectionStart == null ? String(this.getSelection()) : value.slice(selectionStart, selectionEnd ?? undefined);
    watch.text = handled ? clipboardData.getData('text/plain') : selected;
    return true;
  };
  return watch;
}
