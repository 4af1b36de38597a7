/**
 * Selects exactly these options, and tells the page if that is a change.
 * @this {HTMLSelectElement}
 * @param {number[]} indexes
 */
function setOptions(indexes) {
  const options = [...this.options];
  if (options.every((option, i) => option.selected === indexes.includes(i))) return;
  options.forEach((option, i) => { option.selected = indexes.includes(i); });
  this.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  this.dispatchEvent(new Event('change', { bubbles: true }));
}
