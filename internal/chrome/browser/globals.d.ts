// The globals of seawall's isolated world, which the page's own scripts cannot see.

/** Sends a JSON message to the Go side. */
declare function seawallReport(message: string): void;

/** The fields that were password fields before the page revealed them. */
declare var revealed: HTMLInputElement[];
