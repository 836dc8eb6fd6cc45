package kernel

import (
	"context"
	"errors"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"
)

// command prepares a child process that ends when ctx does. It is first asked
// to end, so that Jupyter can take its kernels with it.
func command(ctx context.Context, dir string, env []string, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env = dir, env
	cmd.WaitDelay = 20 * time.Second
	tether(cmd)
	return cmd
}

// wait runs cmd to its end. The system ties a child to the thread that
// started it, so that thread is held until then.
func wait(ctx context.Context, cmd *exec.Cmd) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := cmd.Run()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// output runs cmd and returns what it printed, or its complaint as a one-line error.
func output(ctx context.Context, cmd *exec.Cmd) (string, error) {
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := wait(ctx, cmd); err != nil {
		return "", explain(err, stdout.String()+stderr.String())
	}
	return strings.TrimSpace(stdout.String()), nil
}

// explain replaces a bare exit status by the last line that the process wrote.
func explain(err error, log string) error {
	if !errors.As(err, new(*exec.ExitError)) {
		return err
	}
	for _, line := range slices.Backward(strings.Split(log, "\n")) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "[notice]") { // pip's advice to upgrade it
			return errors.New(line)
		}
	}
	return err
}
