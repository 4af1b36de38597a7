/**
 * Waits for a frame and the tasks queued behind it.
 * @param {boolean} awaitMotion whether to wait also, once each, for the short animations that bring
 *   content in or take it away. A ripple, a spinner and a hover effect do not count.
 * @param {boolean} mayStayStill whether to skip the frame if noteStillness saw no sign of work
 * @returns {Promise<Observed>} with awaitMotion, what happened since the last such call
 */
async function awaitFrame(awaitMotion, mayStayStill) {
  const frame = () => new Promise((resolve) => {
    const id = requestAnimationFrame(() => {
      globalThis.framesRunUpTo = id;
      setTimeout(resolve);
    });
    setTimeout(resolve, 100);
  });
  if (!Object.hasOwn(globalThis, 'observed')) { // an element with that id is a global too, but an inherited one
    globalThis.observed = {};
    globalThis.navigation?.addEventListener('navigate', (event) => { observed.download ||= event.downloadRequest !== null; });
    addEventListener('invalid', () => { observed.invalid = true; }, true);
  }
  const stayed = globalThis.stayedStill;
  globalThis.stayedStill = null;
  if (!(await stayed?.() && mayStayStill)) await frame();
  if (!awaitMotion) return {};
  const result = observed;
  globalThis.observed = {};

  const maxDuration = 600;
  const properties = ['transform', 'translate', 'scale', 'opacity', 'visibility', 'height', 'maxHeight'];
  /** @param {Animation} animation */
  const movesContent = ({ effect }) => effect instanceof KeyframeEffect && effect.target && !effect.pseudoElement &&
    Number(effect.getComputedTiming().endTime) <= maxDuration &&
    !effect.target.closest('a, button, label, [role=button]') && effect.target.textContent?.trim() &&
    effect.getKeyframes().some((keyframe) => properties.some((name) => name in keyframe));
  const seen = globalThis.seenAnimations ??= new WeakSet();
  const moving = () => document.getAnimations().filter((a) => a.playState !== 'finished' && !seen.has(a) && movesContent(a));
  const began = performance.now();
  if (!moving().length) return result;
  while (moving().length && performance.now() - began < maxDuration) await frame();
  moving().forEach((a) => seen.add(a));
  await frame();
  return result;
}
