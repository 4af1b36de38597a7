/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/**
 * Says where a node's secret is drawn: the boxes of a text's redacted runs, and
 * the strokes, drop shadows and reflections that repeat them, and whether an
 * animation moves it.
 * @this {Node}
 * @param {?{Start: number, End: number}[]} cuts the redacted runs of a text node
 */
function findInk(cuts) {
  /** @type {{runs: Box[], shadows: {x: number, y: number, blur: number}[], mirrors: Box[], stroke?: number, moves?: boolean}} */
  const found = { runs: [], shadows: [], mirrors: [] };
  const range = document.createRange();
  for (const { Start, End } of cuts ?? []) {
    range.setStart(this, Start);
    range.setEnd(this, End);
    for (const box of range.getClientRects()) found.runs.push(box.toJSON());
  }

  /** @param {Animation} animation */
  const moves = (animation) => animation.playState === 'running'
    && /** @type {KeyframeEffect} */ (animation.effect).getKeyframes().some((frame) => ['transform', 'translate', 'rotate', 'scale'].some((name) => name in frame));
  /** @type {(node: Node & {assignedSlot?: ?Element, host?: Element}) => Node | undefined} */
  const parentOf = (node) => node.assignedSlot ?? node.parentNode ?? node.host;
  /** @type {Record<string, [number, number]>} */
  const directions = { left: [-1, 0], right: [1, 0], above: [0, -1], below: [0, 1] };
  let covered = false; // by a background, which casts the shadow in the text's place
  for (let e = /** @type {Node | undefined} */ (this); e; e = parentOf(e)) {
    if (!(e instanceof Element)) continue;
    const style = getComputedStyle(e);
    found.stroke ??= 2 * parseFloat(style.webkitTextStrokeWidth); // a sharp corner reaches up to four times half the width
    covered ||= style.backgroundColor.startsWith('rgb(');
    for (const [, x, y, blur] of style.filter.matchAll(/(-?[\d.]+)px (-?[\d.]+)px ([\d.]+)px/g)) {
      if (!covered && found.shadows.length < 4) found.shadows.push({ x: +x, y: +y, blur: 3 * +blur });
    }
    found.moves ||= e.localName === 'marquee' || e.getAnimations().some(moves);
    const [side, gap] = style.getPropertyValue('-webkit-box-reflect').split(' ');
    if (side !== 'none') {
      const { x, y, width, height } = e.getBoundingClientRect();
      const [across, down] = directions[side];
      found.mirrors.push({ x: x + across * (width + parseFloat(gap)), y: y + down * (height + parseFloat(gap)), width, height });
    }
  }
  return found;
}
