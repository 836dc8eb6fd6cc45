//go:build !unix

package speed

import "os"

func peakBytes(*os.ProcessState) int64 { return 0 }

func forgetPeak() {}
