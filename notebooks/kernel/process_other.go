//go:build !linux

package kernel

import (
	"os/exec"
	"syscall"
)

// tether asks cmd to end when its context does. Only Linux can also end it
// when this process is killed.
func tether(cmd *exec.Cmd) {
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
}
