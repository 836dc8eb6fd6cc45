//go:build unix

package speed

import (
	"os"
	"runtime"
	"runtime/debug"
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

// forgetPeak lowers this process's peak to what it holds now, since on Linux a child's peak starts from its parent's.
func forgetPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // other systems have no such file
}
