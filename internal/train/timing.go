package train

import (
	"context"
	"sync/atomic"
	"time"
)

type timingKey struct{}

// TimeInputs returns a context under which training adds up the time that it spends on preparing
// batches and copying them to the device, and a function that reads the sum.
func TimeInputs(ctx context.Context) (context.Context, func() time.Duration) {
	sum := new(atomic.Int64)
	return context.WithValue(ctx, timingKey{}, sum), func() time.Duration { return time.Duration(sum.Load()) }
}

func addInputTime(ctx context.Context, start time.Time) {
	if sum, ok := ctx.Value(timingKey{}).(*atomic.Int64); ok {
		sum.Add(int64(time.Since(start)))
	}
}
