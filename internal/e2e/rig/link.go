package rig

import (
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Link is a slow way to a port, which counts round trips in a row.
type Link struct {
	URL string

	// A message that is sent after the answer to another has come is one round trip deeper than that one.
	arrived, answered atomic.Int64
}

// NewLink passes connections on to an origin, with a delay each way.
func NewLink(t testing.TB, origin string, delay time.Duration) *Link {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	l := &Link{URL: "http://" + listener.Addr().String()}
	var carrying sync.WaitGroup
	carry := func(from, to net.Conn, depth func() int64, reached *atomic.Int64) {
		type packet struct {
			data  []byte
			depth int64
			due   time.Time
		}
		packets := make(chan packet, 4096)
		defer close(packets)
		carrying.Go(func() {
			defer to.Close()
			for p := range packets {
				time.Sleep(time.Until(p.due))
				reached.Store(max(reached.Load(), p.depth))
				_, _ = to.Write(p.data)
			}
		})
		for buffer := make([]byte, 1<<16); ; {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			packets <- packet{append([]byte(nil), buffer[:n]...), depth(), time.Now().Add(delay)}
		}
	}
	carrying.Go(func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			if far, err := net.Dial("tcp", Host(origin)); err == nil {
				carrying.Go(func() { carry(near, far, func() int64 { return l.answered.Load() + 1 }, &l.arrived) })
				carrying.Go(func() { carry(far, near, l.arrived.Load, &l.answered) })
			}
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		carrying.Wait()
	})
	return l
}

// RoundTrips returns how many round trips in a row some work takes.
func (l *Link) RoundTrips(work func()) int {
	before := l.answered.Load()
	work()
	return int(l.answered.Load() - before)
}
