/**
 * Fetches the PDF that this document shows, from the cache if it is there.
 * @param {number} maxSize in bytes
 * @returns {Promise<{data: string, size: number}>} the file in base64, which is empty if it is too large
 */
async function fetchOwnPDF(maxSize) {
  const blob = await (await fetch(location.href, { cache: 'force-cache' })).blob();
  if (blob.size > maxSize) return { data: '', size: blob.size };
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsDataURL(blob);
  });
  return { data: String(reader.result).split(',')[1] ?? '', size: blob.size };
}
