package browser

// FinishedRequests counts the tab's requests and loads that have ended.
func (t *Tab) FinishedRequests() (count int) {
	t.session.update(func() { count = t.nav.finished })
	return count
}
