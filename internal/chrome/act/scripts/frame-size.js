/**
 * Returns the frame's size with its scrollbars, as its element's box has it.
 * @returns {[number, number]}
 */
function frameSize() {
  return [innerWidth, innerHeight];
}
