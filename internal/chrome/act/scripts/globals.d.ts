// What the scripts of package act keep in seawall's isolated world between two calls.

/** browser.NoteStillness, which Go puts in scope of focus.js. */
declare function noteStillness(this: Element): void;

/** Where the range begins that select-range.js is about to select. */
declare var rangeStart: [Node, number];

/** Blocks the paste event that a middle click sets off. */
declare var stopPaste: ((event: Event) => void) | undefined;

/** Ends the watch on a wheel event, and reports whether the page or the browser acted on it. */
declare var endWheelWatch: (() => Promise<boolean>) | undefined;

/** Ends the watch on an HTML5 drag, and reports whether the page took the drop. */
declare var endDropWatch: (() => boolean) | undefined;

/** An element with the part of the EditContext API that the scripts use. */
type EditContextHost = HTMLElement & {
  editContext?: { text: string; updateSelection(start: number, end: number): void } | null;
};
