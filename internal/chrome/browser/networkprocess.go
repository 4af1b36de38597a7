package browser

import (
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

// watchNetworkProcess ends a launched browser whose network process has died, so that its sessions move to a new one.
// Chromium restarts that process, but without each context's proxy and cookies, and then hands over no response body.
// No event tells of it, so the process is looked for every second.
func (c *connection) watchNetworkProcess() {
	const interval = time.Second
	var known int64
	for pause := interval / 20; ; pause = min(2*pause, interval) {
		select {
		case <-c.ended:
			return
		case <-time.After(pause):
		}
		processes, err := c.root.Call(context.Background(), proto.SystemInfoGetProcessInfo{}) // it returns when the connection ends
		if err != nil {
			return
		}
		current := processes.Get(`processInfo.#(type=="network.mojom.NetworkService").id`).Int()
		if known != 0 && current != known {
			c.conn.Close()
			return
		}
		known = current
	}
}
