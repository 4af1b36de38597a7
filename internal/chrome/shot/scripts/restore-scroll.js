/** Scrolls back to the positions that save-scroll.js saved. */
function restoreScroll() {
  for (const { element, left, top } of globalThis.savedScroll?.splice(0) ?? []) element.scrollTo({ left, top, behavior: 'instant' });
}
