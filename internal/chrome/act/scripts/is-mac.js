/**
 * Reports whether the page expects Meta in its shortcuts, and not Control.
 * @returns {boolean}
 */
function isMac() {
  return navigator.platform.startsWith('Mac');
}
