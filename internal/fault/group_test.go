package fault_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/fault"
)

func TestAPanicReachesWhoeverWaits(t *testing.T) {
	var group fault.Group
	finished := false
	group.Go(func() { panic("out of range") })
	group.Go(func() { finished = true })
	defer func() {
		assert.Contains(t, recover(), "out of range")
		assert.True(t, finished)
	}()
	group.Wait()
}
