// Package kernel sets up GoNB, Jupyter and XLA in graphnb's own folder, and
// executes notebooks or opens them in JupyterLab.
//
// It needs Go, a C compiler and Python 3.11 or later. Inside a checkout of
// graphnb, cells import the checkout. Anywhere else they import the source
// that was embedded in the running program.
package kernel

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/internal/home"
)

// Kernel is a finished installation. It may be used from many goroutines at once.
type Kernel struct {
	Home     string            // the folder of all that graphnb installs
	Module   string            // the folder of the source that cells import
	Versions map[string]string // of "Go", "GoNB", "Python", "JupyterLab" and "nbconvert"; and of "gopls", once it is installed

	progress io.Writer
	goBin    string // the folder of the go command
	toolBin  string // the folder of gonb and goimports
	goplsBin string // the folder of gopls, once it is installed
	python   string // the virtual environment's interpreter
	jupyter  string // Jupyter's private folders, one set for each Module
}

// Setup installs what is missing and names each slow step on progress, which
// may be nil. With nothing missing it takes a second or two and no network.
// It may be interrupted at any point, and waits for other processes that are setting up.
//
// XLA is not required: without it, cells warn and compute in pure Go.
func Setup(ctx context.Context, progress io.Writer) (*Kernel, error) {
	if progress == nil {
		progress = io.Discard
	}
	root, err := home.Path()
	if err != nil {
		return nil, err
	}
	k := &Kernel{Home: root, Versions: map[string]string{}, progress: progress}
	python, err := findPython(ctx)
	if err != nil {
		return nil, err
	}
	if err := findCompilers(ctx); err != nil {
		return nil, err
	}

	stop := k.sayIfSlow("Waiting for another graphnb to finish setting up")
	unlock, err := home.Lock(ctx, filepath.Join(root, "kernel"))
	stop()
	if err != nil {
		return nil, fmt.Errorf("setting up in %s: %w", root, err)
	}
	defer unlock()

	if err := k.placeModule(); err != nil {
		return nil, err
	}
	if err := k.installJupyter(ctx, python); err != nil {
		return nil, err
	}
	if err := k.installTools(ctx); err != nil {
		return nil, err
	}
	if err := k.configureJupyter(); err != nil {
		return nil, err
	}
	if err := backend.Install(ctx, progress); err != nil && ctx.Err() == nil {
		k.say("warning: going on without XLA: %v", err)
	}
	if err := k.warmCache(ctx); err != nil {
		return nil, err
	}
	return k, nil
}

// path returns an entry of this package's part of the home folder.
func (k *Kernel) path(elements ...string) string {
	return filepath.Join(append([]string{k.Home, "kernel"}, elements...)...)
}

// environ is the environment of every child process, and so of the cells.
// Building and warming under one environment is what lets cells hit the build cache.
func (k *Kernel) environ() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "JUPYTER") && !strings.HasPrefix(entry, "JUPYTER_TOKEN=")
	})
	// Cells build in a Go workspace, which refuses -mod.
	flags := slices.DeleteFunc(strings.Fields(os.Getenv("GOFLAGS")), func(flag string) bool {
		return strings.HasPrefix(flag, "-mod=")
	})
	// Every cell is linked anew, and debug tables are almost half of that time. Stack traces do not need them.
	// The user's own -ldflags come later, and so win.
	flags = slices.Insert(flags, 0, "-ldflags=-w")
	env = append(env, "GOFLAGS="+strings.Join(flags, " "), "GOWORK=", "CGO_ENABLED=1", "GRAPHNB_HOME="+k.Home)
	if home.MayInstall("") != nil {
		env = append(env, "GOPROXY=off") // or go would download missing modules
	}
	// Cells run in another folder, where a relative path would mean something else.
	if data := os.Getenv("GRAPHNB_DATA"); data != "" {
		if data, err := filepath.Abs(data); err == nil {
			env = append(env, "GRAPHNB_DATA="+data)
		}
	}
	return env
}

// once builds dir unless an earlier build finished. A build that was
// interrupted left no mark, and is started again from nothing.
func once(dir string, build func() error) error {
	mark := filepath.Join(dir, ".complete")
	if _, err := os.Stat(mark); err == nil {
		return nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if err := build(); err != nil {
		return err
	}
	return os.WriteFile(mark, nil, 0o644)
}
