/** Empties the document's web storage. It throws in a sandboxed document. */
function clearStorage() {
  sessionStorage.clear();
  localStorage.clear();
}
