/**
 * Asks Chromium's PDF viewer for a block of the file that it shows.
 * @param {number} offset
 * @returns {Promise<{data: string, size: number} | null>} the block in base64 and the file's size, or null if the viewer has no file yet
 */
async function readViewerPDF(offset) {
  /** @typedef {{dataToSave: ArrayBuffer, totalFileSize: number}} Block */
  /** @typedef {{loadState_: string, pluginController_: {getSaveDataBlock(kind: string, offset: number, size: number): Promise<Block>}}} Viewer */
  const viewer = /** @type {Viewer | null} */ (/** @type {unknown} */ (document.querySelector('pdf-viewer')));
  if (location.protocol !== 'chrome-extension:' || viewer?.loadState_ !== 'success') return null;
  const { dataToSave, totalFileSize } = await viewer.pluginController_.getSaveDataBlock('ORIGINAL', offset, 0);
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsDataURL(new Blob([dataToSave]));
  });
  return { data: String(reader.result).split(',')[1] ?? '', size: totalFileSize };
}
