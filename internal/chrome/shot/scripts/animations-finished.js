async function animationsFinished() {
  // One that has no end is not waited for.
  const ending = document.getAnimations().filter((animation) => Number(animation.effect?.getComputedTiming().endTime) < Infinity);
  await Promise.allSettled(ending.map((animation) => animation.finished));
}
