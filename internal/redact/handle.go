package redact

// A Handle refers to an engine without letting fmt print what it has learned.
// fmt follows a pointer, even one in an unexported field, but never a function.
type Handle struct{ get func() *Engine }

// NewHandle returns a handle for the engine.
func NewHandle(e *Engine) *Handle { return &Handle{func() *Engine { return e }} }

// Engine returns the engine.
func (h *Handle) Engine() *Engine { return h.get() }
