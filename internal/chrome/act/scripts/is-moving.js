/**
 * Reports whether an animation that will soon end is moving this element or an ancestor.
 * @this {Element}
 * @returns {boolean}
 */
function isMoving() {
  /** @param {Animation} animation */
  const moves = ({ playState, effect }) => playState === 'running' && effect instanceof KeyframeEffect && Number(effect.getComputedTiming().endTime) <= 2000 &&
    effect.getKeyframes().some((key) => Object.keys(key).some((name) => /^(transform|translate|margin.*|left|top|right|bottom)$/.test(name)));
  for (let e = /** @type {Element | null} */ (this); e; e = e.assignedSlot ?? e.parentElement ?? /** @type {ShadowRoot} */ (e.getRootNode()).host) {
    if (e.getAnimations().some(moves)) return true;
  }
  return false;
}
