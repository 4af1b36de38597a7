package page

// Rect is a box in a document's coordinates.
type Rect struct{ X, Y, W, H float64 }

// Empty reports whether the box has no area.
func (r Rect) Empty() bool { return r.W <= 0 || r.H <= 0 }

// Shift moves the box.
func (r Rect) Shift(x, y float64) Rect { return Rect{r.X + x, r.Y + y, r.W, r.H} }

// Grow adds a margin on every side.
func (r Rect) Grow(by float64) Rect { return Rect{r.X - by, r.Y - by, r.W + 2*by, r.H + 2*by} }

// Scale multiplies every coordinate.
func (r Rect) Scale(by float64) Rect { return Rect{r.X * by, r.Y * by, r.W * by, r.H * by} }

// Intersect returns the part that both boxes cover.
func (r Rect) Intersect(o Rect) Rect {
	x, y := max(r.X, o.X), max(r.Y, o.Y)
	return Rect{x, y, max(0, min(r.X+r.W, o.X+o.W)-x), max(0, min(r.Y+r.H, o.Y+o.H)-y)}
}

// Union returns the smallest box around both.
func (r Rect) Union(o Rect) Rect {
	if r.Empty() {
		return o
	}
	if o.Empty() {
		return r
	}
	x, y := min(r.X, o.X), min(r.Y, o.Y)
	return Rect{x, y, max(r.X+r.W, o.X+o.W) - x, max(r.Y+r.H, o.Y+o.H) - y}
}
