package harfile

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/fault"
)

func TestAPanicInThePipelineFailsThePass(t *testing.T) {
	for _, broken := range []string{"split", "work", "collect"} {
		t.Run(broken, func(t *testing.T) {
			step := func(name string) {
				if name == broken {
					panic("raw data")
				}
			}
			err := stage{
				workers: 1,
				split: func(_ io.Reader, emit func(piece) error) error {
					for range 10_000 { // more than the queues hold
						if err := emit(piece{json: []byte("{}")}); err != nil {
							return err
						}
					}
					step("split")
					return nil
				},
				newWorker: func() func(piece) result {
					return func(piece) result { step("work"); return result{} }
				},
				collect: func(piece, result) error { step("collect"); return nil },
			}.run(t.Context(), nil)
			var panicked *fault.Panic
			assert.ErrorAs(t, err, &panicked)
		})
	}
}
