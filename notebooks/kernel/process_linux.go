package kernel

import (
	"os/exec"
	"syscall"
)

// tether makes cmd end with this process, even if this one is killed. In a
// group of its own, cmd hears of Ctrl-C once, from us, as do its own children.
func tether(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
