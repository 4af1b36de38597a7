/**
 * Changes a node for printing, and notes how to undo that. The page's scripts are stopped meanwhile.
 * @this {HTMLInputElement}
 * @param {{text?: string, value?: string, title?: string, attributes?: Record<string, string>, styles?: string[]}} edit
 */
function maskForPrint(edit) {
  const undo = globalThis.undoPrintEdits ??= [];
  /** @type {(name: string, value: string) => void} */
  const setAttribute = (name, value) => {
    const old = this.getAttribute(name);
    undo.push(() => (old === null ? this.removeAttribute(name) : this.setAttribute(name, old)));
    this.setAttribute(name, value);
  };

  if (edit.text !== undefined) {
    const old = this.nodeValue;
    undo.push(() => { this.nodeValue = old; });
    this.nodeValue = edit.text;
  }
  if (edit.value !== undefined) {
    const { value, selectionStart, selectionEnd } = this;
    undo.push(() => {
      this.value = value;
      if (typeof selectionStart === 'number') this.setSelectionRange(selectionStart, selectionEnd);
    });
    this.value = edit.value;
  }
  if (edit.title !== undefined) {
    const title = document.createElementNS(this.namespaceURI, 'title');
    title.textContent = edit.title;
    undo.push(() => title.remove());
    this.prepend(title);
  }
  for (const [name, value] of Object.entries(edit.attributes ?? {})) setAttribute(name, value);
  if (!edit.styles) return;

  setAttribute('data-seawall-print', edit.styles.join(' '));
  const root = /** @type {Document | ShadowRoot} */ (this.getRootNode());
  const sheet = globalThis.printSheet ??= new CSSStyleSheet();
  if (root.adoptedStyleSheets.includes(sheet)) return;
  // An important rule in a layer wins over the page's own important rules.
  sheet.replaceSync(`@layer seawall {
    [data-seawall-print~=hide], [data-seawall-print~=hide] * { visibility: hidden !important; transition: none !important }
    [data-seawall-print~=plain] { background-image: none !important; list-style-image: none !important; content: normal !important; transition: none !important }
    [data-seawall-print~="plain::before"]::before, [data-seawall-print~="plain::after"]::after { visibility: hidden !important }
    [data-seawall-print~="::before"]::before, [data-seawall-print~="::after"]::after, [data-seawall-print~="::marker"]::marker { content: "[REDACTED]" !important }
  }`);
  undo.push(() => { root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet); });
  root.adoptedStyleSheets.push(sheet);
}
