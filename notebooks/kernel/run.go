package kernel

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
)

//go:embed execute.py
var executeScript string

// RunOptions are the settings of [Kernel.Run].
type RunOptions struct {
	Out   string // the folder for the results, which may be the notebook's own; "" for runs/notebooks
	Fresh bool   // run the cells in an empty temporary folder, where they find no earlier work, and not in the notebook's
}

// Run executes the notebook at path and writes NAME.ipynb and NAME.html. They
// hold no timings, and names in place of the folders that graphnb knows.
//
// Run stops at the first cell that does not compile, panics, exits with a
// status other than 0 or is killed. The error then names the cell and the
// cause, and the results are written up to there, but never over the notebook itself.
func (k *Kernel) Run(ctx context.Context, path string, options RunOptions) error {
	if err := k.run(ctx, path, options); err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(path), err)
	}
	return nil
}

func (k *Kernel) run(ctx context.Context, path string, options RunOptions) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	source, err := os.Stat(path)
	if err != nil {
		return err
	}
	out := cmp.Or(options.Out, filepath.Join("runs", "notebooks"))
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "graphnb-run-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	dir := filepath.Dir(path)
	if options.Fresh {
		dir = filepath.Join(scratch, "work")
		if err := os.Mkdir(dir, 0o700); err != nil {
			return err
		}
	}

	failed, err := k.execute(ctx, path, dir, scratch)
	if err != nil {
		return err
	}
	var written []string
	for _, extension := range []string{".ipynb", ".html"} {
		target := filepath.Join(out, stem(path)+extension)
		if old, err := os.Stat(target); failed != nil && err == nil && os.SameFile(old, source) {
			continue
		}
		content, err := os.ReadFile(filepath.Join(scratch, "executed"+extension))
		if err != nil {
			return err
		}
		if err := renameio.WriteFile(target, content, 0o644); err != nil {
			return err
		}
		written = append(written, target)
	}
	if failed != nil {
		return fmt.Errorf("cell %d failed: %s (see %s)", failed.Cell, failed.Failure.cause(), written[len(written)-1])
	}
	k.say("Wrote %s", strings.Join(written, " and "))
	return nil
}

// event is a line from execute.py: a cell starts, or has failed.
type event struct {
	Cell, Cells int // counting code cells, as Jupyter does in the margin
	Failure     *failure
}

// execute runs the cells in dir and leaves the results in scratch. It returns
// the event of the cell that failed, if one did.
func (k *Kernel) execute(ctx context.Context, path, dir, scratch string) (failed *event, err error) {
	places, err := json.Marshal(k.places(dir, scratch))
	if err != nil {
		return nil, err
	}
	cmd := k.jupyterCommand(ctx, dir, scratch, "-c", executeScript, path, scratch, string(places))
	var log strings.Builder
	events, sink := io.Pipe()
	cmd.Stdout, cmd.Stderr = sink, &log
	done := make(chan error, 1)
	go func() {
		done <- wait(ctx, cmd)
		sink.Close()
	}()
	for decoder := json.NewDecoder(events); ; {
		var e event
		if decoder.Decode(&e) != nil {
			break
		}
		if e.Failure != nil {
			failed = &e
		} else {
			k.say("%s: cell %d of %d", filepath.Base(path), e.Cell, e.Cells)
		}
	}
	events.Close()
	err = <-done
	return failed, explain(err, log.String())
}

// places pairs the folders that outputs may mention with the names that stand for them, longest first.
func (k *Kernel) places(dir, scratch string) [][2]string {
	user, _ := os.UserHomeDir()
	places := [][2]string{{dir, "."}, {k.Module, "graphnb"}, {k.Home, "$GRAPHNB_HOME"}, {scratch, "$TMPDIR"}, {user, "~"}}
	places = slices.DeleteFunc(places, func(place [2]string) bool { return len(place[0]) <= len("/") })
	slices.SortStableFunc(places, func(a, b [2]string) int { return len(b[0]) - len(a[0]) })
	return places
}

// stem returns a file's name without its folder and its extension.
func stem(path string) string {
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}
