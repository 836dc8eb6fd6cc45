//go:build unix

package speed

import (
	"os"
	"runtime"
	"syscall"
)

// peakBytes returns the most resident memory that a finished process had.
func peakBytes(state *os.ProcessState) int64 {
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}
