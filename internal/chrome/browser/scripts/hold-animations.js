/**
 * Stops the document's animations, or lets them go on, where the browser cannot be asked to.
 * @param {boolean} hold
 */
function holdAnimations(hold) {
  for (const [animation, rate] of globalThis.heldAnimations ?? []) animation.playbackRate = rate;
  globalThis.heldAnimations = new Map((hold ? document.getAnimations() : []).map((animation) => [animation, animation.playbackRate]));
  for (const animation of globalThis.heldAnimations.keys()) animation.playbackRate = 0;
}
