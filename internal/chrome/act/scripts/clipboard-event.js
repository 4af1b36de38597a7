/**
 * Sends the focused element one event of a clipboard shortcut. The event is made by
 * script, so the browser never reads or writes the system's clipboard for it.
 * @param {'keydown' | 'keyup' | 'copy' | 'cut' | 'paste'} type
 * @param {KeyboardEventInit} key
 * @param {Record<string, string>} data what to paste, by media type
 * @returns {{handled: boolean, changed: boolean, editable: boolean, selection: string, data: Record<string, string>}}
 */
function clipboardEvent(type, key, data) {
  let target = /** @type {EditContextHost} */ (document.activeElement ?? document.documentElement);
  while (target.shadowRoot?.activeElement) target = /** @type {HTMLElement} */ (target.shadowRoot.activeElement);
  const clipboardData = new DataTransfer();
  for (const [mediaType, text] of Object.entries(data ?? {})) clipboardData.setData(mediaType, text);
  const init = { bubbles: true, cancelable: true, composed: true };
  const event = type.startsWith('key') ? new KeyboardEvent(type, { ...key, ...init, view: window }) : new ClipboardEvent(type, { ...init, clipboardData });

  const changes = new MutationObserver(() => {});
  changes.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  const handled = !target.dispatchEvent(event);
  const changed = changes.takeRecords().length > 0;
  changes.disconnect();
  return {
    handled,
    changed,
    // An element that seems to have the focus but cannot take it is the host of a closed shadow root.
    editable: target.matches(':read-write') || !!target.editContext || (target.tabIndex < 0 && !target.hasAttribute('tabindex') && target !== document.body),
    selection: getSelection()?.toString() ?? '',
    data: Object.fromEntries(clipboardData.types.map((mediaType) => [mediaType, clipboardData.getData(mediaType)])),
  };
}
