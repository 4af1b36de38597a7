// What the scripts of package shot keep in seawall's isolated world between two calls.

/** The scroll positions that save-scroll.js saved. */
declare var savedScroll: { element: Element; left: number; top: number }[] | undefined;
declare var undoPrintEdits: (() => void)[] | undefined;
declare var printSheet: CSSStyleSheet | undefined;
