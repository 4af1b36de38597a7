/**
 * Reads a page as a person sees it, in open shadow roots and same-origin frames too.
 * @returns {{text: string, values: string, html: string}} The rendered text, what the fields hold, and the markup.
 */
function readPage() {
  /** @type {string[]} */
  const text = [];
  /** @type {string[]} */
  const values = [];

  /** @param {Document | ShadowRoot} root */
  function read(root) {
    for (const top of root.children) {
      const element = /** @type {HTMLElement} */ (top);
      if (element.checkVisibility() && element.innerText) text.push(element.innerText);
    }
    for (const element of root.querySelectorAll("*")) {
      if (element.matches("input, textarea")) values.push(/** @type {HTMLInputElement} */ (element).value);
      if (element.shadowRoot) read(element.shadowRoot);
      const framed = /** @type {HTMLIFrameElement} */ (element).contentDocument;
      if (framed) read(framed);
    }
  }

  read(document);
  return { text: text.join("\n"), values: values.join("\n"), html: document.documentElement.outerHTML };
}
