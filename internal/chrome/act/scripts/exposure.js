/**
 * Says whether keys would go to this node, and whether it is selected.
 * @this {Node}
 * @returns {{typedInto: boolean, proxied: boolean, selected: boolean}}
 */
function exposure() {
  /** @param {Node} node */
  const rootOf = (node) => /** @type {ShadowRoot & Partial<Pick<Document, 'getSelection'>>} */ (node.getRootNode());
  const element = this instanceof Element ? this : this.parentElement ?? rootOf(this).host;
  const active = /** @type {EditContextHost | null} */ (rootOf(this).activeElement ?? (document.designMode === 'on' ? document.body : null));
  let selected = false;
  for (let node = this; node; node = rootOf(node).host) {
    const selection = rootOf(node).getSelection?.();
    selected ||= selection?.type === 'Range' && selection.getRangeAt(0).intersectsNode(node);
  }
  if (!active) return { typedInto: false, proxied: false, selected };
  const holdsText = active.isContentEditable || !!active.editContext || active.role === 'textbox';
  // A code editor takes its keys in a tiny element beside the text that it draws.
  const relaysKeys = (active.localName === 'textarea' || !!active.editContext) && active.offsetHeight <= 24 && getComputedStyle(active).position === 'absolute';
  return {
    typedInto: (active === element && 'select' in active) || (holdsText && active.contains(element)),
    proxied: relaysKeys && active !== element && !!active.parentElement?.parentElement?.contains(element),
    selected,
  };
}
