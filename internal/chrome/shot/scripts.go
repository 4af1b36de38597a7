package shot

import _ "embed"

// Each script is one function, which runs in seawall's isolated world.
// The browser awaits only those whose text starts with "async", so these have no comment above them.
var (
	//go:embed scripts/animations-finished.js
	animationsFinishedScript string
	//go:embed scripts/animations-ready.js
	animationsReadyScript string
)

var (
	//go:embed scripts/find-ink.js
	findInkScript string
	//go:embed scripts/mask-for-print.js
	maskForPrintScript string
	//go:embed scripts/undo-print-edits.js
	undoPrintEditsScript string
	//go:embed scripts/measure-window.js
	measureWindowScript string
	//go:embed scripts/restore-scroll.js
	restoreScrollScript string
	//go:embed scripts/save-scroll.js
	saveScrollScript string
	//go:embed scripts/validation-message.js
	validationMessageScript string
)
