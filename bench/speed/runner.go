package speed

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/graphnb/graphnb/internal/backend"
)

// runner starts the processes of one [Run]. They share dir.
type runner struct {
	Options
	dir   string
	peers map[string]peerTimes // the latest for each command line
}

func (r *runner) run(ctx context.Context, c testCase) (result Result, err error) {
	if c.command != nil {
		result, err = r.timeCommand(ctx, c)
	} else {
		result, err = r.timeWork(ctx, c)
	}
	result.Case, result.Unit = c.name, c.unit
	if err == nil && c.peer != nil {
		if result.PeerSeconds, err = c.peer(ctx, r); result.PeerSeconds > 0 {
			result.Ratio = result.Seconds / result.PeerSeconds
		}
	}
	return result, err
}

// timeWork prepares the case in one process and times it in another, whose compiling and memory are then the case's alone.
func (r *runner) timeWork(ctx context.Context, c testCase) (result Result, err error) {
	var cmd *exec.Cmd
	for _, duration := range []time.Duration{0, cmp.Or(r.Duration, 3*time.Second)} {
		encoded, _ := json.Marshal(request{c.name, r.dir, duration}) // plain data
		cmd = r.command(ctx, r.Progress, r.Program, "bench", "--serve", string(encoded))
		if c.pureGo && duration > 0 {
			cmd.Env = append(cmd.Environ(), "GOMLX_BACKEND=go")
		}
		if err := cmd.Run(); err != nil {
			return result, cmp.Or(ctx.Err(), err)
		}
	}
	content, err := os.ReadFile(filepath.Join(r.dir, resultFile))
	if err == nil {
		err = json.Unmarshal(content, &result)
	}
	result.PeakBytes = peakBytes(cmd.ProcessState)
	return result, err
}

func (r *runner) timeCommand(ctx context.Context, c testCase) (Result, error) {
	device, err := backend.Open(ctx, func(string) {}) // the command gives any warning itself
	if err != nil {
		return Result{}, err
	}
	arguments, err := c.command(ctx, r)
	if err != nil {
		return Result{}, err
	}
	var out bytes.Buffer
	cmd, start := r.command(ctx, &out, r.Program, arguments...), time.Now()
	if err := cmd.Run(); err != nil {
		return Result{}, cmp.Or(ctx.Err(), err)
	}
	result := Result{Backend: device.Name(), Seconds: time.Since(start).Seconds(), PeakBytes: peakBytes(cmd.ProcessState)}
	if arguments[0] == "cv" {
		var report struct{ Mean float64 }
		if err := json.Unmarshal(out.Bytes(), &report); err != nil {
			return result, fmt.Errorf("reading the result of cv: %w", err)
		}
		result.Score = report.Mean
	}
	return result, nil
}

func (r *runner) command(ctx context.Context, out io.Writer, program string, arguments ...string) *exec.Cmd {
	forgetPeak()
	cmd := exec.CommandContext(ctx, program, arguments...)
	cmd.Stdout, cmd.Stderr, cmd.Env, cmd.WaitDelay = out, r.Progress, environment, time.Second
	return cmd
}

// environment is the user's own, from before a back end added flags for XLA that a peer would take up.
var environment = os.Environ()
