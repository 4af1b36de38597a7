/** Lists the names in the document's web storage. It throws in a sandboxed document. */
function storageNames() {
  return { origin, local: Object.keys(localStorage), session: Object.keys(sessionStorage) };
}
