// The globals of seawall's isolated world, which the page's own scripts cannot see.

/** Sends a JSON message to the Go side. */
declare function seawallReport(message: string): void;

/** The fields that were password fields before the page revealed them. */
declare var revealed: HTMLInputElement[];

/** Set by the watcher. It counts the scroll events of the document and its elements. */
declare var scrollCount: number;

/** How many listeners our reads of IndexedDB have made. The browser counts them with the page's, where they would look like a change. */
declare var ownListeners: number;

/** What a document saw happen that the protocol reports late, or not at all. */
interface Observed {
  download?: boolean;
  invalid?: boolean;
}
declare var observed: Observed;

/** Set by noteStillness. It reports whether the page has shown no sign of work since. */
declare var stayedStill: (() => Promise<boolean>) | null | undefined;

/** The id of the last animation frame request that is known to have run. */
declare var framesRunUpTo: number;

/** The animations that awaitFrame has already waited for. */
declare var seenAnimations: WeakSet<Animation> | undefined;

/** Set by watchStorage. It reports one item of web storage, or all of them, if they have changed. */
declare var reportStorage: (only?: string | null) => void;

/** The animations that holdAnimations has stopped, with their rates. */
declare var heldAnimations: Map<Animation, number> | undefined;

/** Set by stamp. It counts the changes that it has noticed. */
declare var changeWatch: { count: number; observer: MutationObserver };
