/**
 * Says what makes this element editable, where no attribute does.
 * @this {EditContextHost}
 * @returns {'editContext' | 'designMode' | ''}
 */
function editability() {
  if (this.editContext) return 'editContext';
  return document.designMode === 'on' ? 'designMode' : '';
}
