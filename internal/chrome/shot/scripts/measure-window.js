/** Returns the window's size and pixel ratio, and whether a view transition is running. */
function measureWindow() {
  const inTransition = CSS.supports('selector(:active-view-transition)') && !!document.querySelector(':active-view-transition');
  return { width: innerWidth, height: innerHeight, ratio: devicePixelRatio, inTransition };
}
