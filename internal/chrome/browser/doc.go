// Package browser drives browsers, sessions, tabs and frames, and teaches each
// session's firewall the secrets in everything that passes through them.
// What it returns is raw unless its comment says otherwise, which is why it is internal.
//
// Start with [Pool], which gives a [Session] its browser. A session has tabs, a
// [Tab] has targets (its page, cross-site frames and workers), and a [Target]
// has a [Document] for each frame. Before raw data is redacted, [Tab.CatchUp]
// waits until the firewall has learned all that the browser had received.
//
// # Locking
//
// One lock guards a session and everything in it. A connection has one reader
// goroutine, which runs each event's handler under that lock before it delivers
// any later reply. So when a reply arrives, every earlier event has been handled.
//
// The state is divided among small types, such as tabList, requestTable and
// learnQueue. They have no lock of their own: their methods need the session's,
// unless a comment says otherwise. On Session, Tab and Target, a method that
// needs the lock is an event handler, named onSomething, or ends in Locked.
package browser
