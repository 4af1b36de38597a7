async function animationsReady() {
  await Promise.allSettled(document.getAnimations().map((animation) => animation.ready));
}
