package train

import (
	"testing"
	"time"
)

// CheckpointEvery sets the time between checkpoints for one test.
func CheckpointEvery(t *testing.T, pause time.Duration) {
	before := checkpointPause
	checkpointPause = func(time.Duration) time.Duration { return pause }
	t.Cleanup(func() { checkpointPause = before })
}
