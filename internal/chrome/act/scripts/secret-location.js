/**
 * Returns where a document is, as JSON. A sandboxed one has an address but no origin.
 * @returns {string}
 */
function secretLocation() {
  return JSON.stringify({ origin: self.origin, url: location.href });
}
