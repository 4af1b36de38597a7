package dispatch

import "github.com/seawall/seawall/internal/knowledge"

// knowledge returns the session's use of the knowledge folder, or nil if there is none. Each key has a part of its own.
func (c *call) knowledge() *knowledge.Session {
	if c.knowledgeDir == "" || c.browser == nil {
		return nil
	}
	if c.session.Knowledge == nil {
		var key string
		if c.caller.Key != nil {
			key = c.caller.Key.Name
		}
		d, engine := c.Dispatcher, c.engine()
		c.session.Knowledge = knowledge.NewSession(knowledge.NewStore(c.knowledgeDir, key), c.browser, func(err error) {
			d.log.through(engine).Warn().Err(err).Msg("a page could not be remembered")
		})
	}
	return c.session.Knowledge
}
