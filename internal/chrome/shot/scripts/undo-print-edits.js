/** Undoes what maskForPrint did in this document, last first. */
function restoreAfterPrint() {
  for (const undo of globalThis.undoPrintEdits?.splice(0).reverse() ?? []) undo();
}
