package kernel

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// notebook writes a notebook of a heading and code cells into a new folder.
func notebook(t *testing.T, code ...string) string {
	t.Helper()
	cells := []any{map[string]any{"cell_type": "markdown", "id": "top", "metadata": struct{}{}, "source": "# Trial"}}
	for i, source := range code {
		cells = append(cells, map[string]any{
			"cell_type": "code", "id": fmt.Sprint("cell", i), "metadata": struct{}{}, "source": source, "outputs": []any{}, "execution_count": nil,
		})
	}
	path := filepath.Join(t.TempDir(), "a folder", "trial.ipynb")
	if err := writeJSON(path, map[string]any{"cells": cells, "metadata": struct{}{}, "nbformat": 4, "nbformat_minor": 5}); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAFailingCellFailsTheRun(t *testing.T) {
	k := installed(t)
	for name, test := range map[string]struct{ code, cause string }{
		"panic":         {`panic("out of graphs")`, "panic: out of graphs"},
		"exit":          {`os.Exit(1)`, "exit status 1"},
		"exit mid-line": {`fmt.Fprint(os.Stderr, "no data"); os.Exit(3)`, "exit status 3 after: no data"},
		"signal":        {`syscall.Kill(os.Getpid(), syscall.SIGKILL); time.Sleep(time.Minute)`, "signal: killed"},
		"compile error": {`fmt.Println(missing)`, "undefined: missing"},
		"syntax error":  {`fmt.Println(1`, "missing ','"},
	} {
		t.Run(name, func(t *testing.T) {
			path := notebook(t, "const unused = 1", "%%\n"+test.code, "!touch later")
			dir, before := filepath.Dir(path), read(t, path)
			wantError(t, k.Run(t.Context(), path, RunOptions{Out: dir}), "trial.ipynb: cell 2 failed: "+test.cause, "trial.html")
			if _, err := os.Stat(filepath.Join(dir, "later")); err == nil {
				t.Error("the cell after the failure ran")
			}
			if read(t, path) != before || !strings.Contains(read(t, filepath.Join(dir, "trial.html")), "Trial") {
				t.Error("want the notebook as it was, and a page of the failure")
			}
		})
	}
}

func TestResultsAreFitToCommit(t *testing.T) {
	k := installed(t)
	path := notebook(t, `import (
	"github.com/graphnb/graphnb/learn"
	"github.com/graphnb/graphnb/notebooks/show"
)
%%
report := learn.Resolve(show.Live()).Progress
for done := range 4 {
	report(learn.Progress{Stage: "counting", Done: done, Total: 3, Curve: []learn.Point{{Epoch: done}}})
}
dir, _ := os.Getwd()
fmt.Println("in", dir+"/runs", "and", os.Getenv("GRAPHNB_HOME"), os.Mkdir("runs", 0o755))
fmt.Fprintln(os.Stderr, "a child gave exit status 1")`)
	dir := filepath.Dir(path)
	var results []string
	for _, fresh := range []bool{false, true} { // the second would find the first's folder
		if err := k.Run(t.Context(), path, RunOptions{Out: dir, Fresh: fresh}); err != nil {
			t.Fatal(err)
		}
		results = append(results, read(t, path))
	}
	for _, result := range results {
		for fragment, want := range map[string]int{
			"in ./runs and $GRAPHNB_HOME <nil>": 1, "counting is done": 1, "counting: 0": 0, `"image/png": "`: 1, `"execution"`: 0, dir: 0,
		} {
			if got := strings.Count(result, fragment); got != want {
				t.Errorf("the notebook holds %q %d times, want %d", fragment, got, want)
			}
		}
	}
	if _, err := os.Stat(filepath.Join(dir, "runs")); err != nil {
		t.Errorf("the cells did not run in the notebook's folder: %v", err)
	}
	if page := read(t, filepath.Join(dir, "trial.html")); !strings.Contains(page, "data:image/png;base64,") {
		t.Error("the page has no figure")
	}
}

func TestCellsFindEveryPackageCompiled(t *testing.T) {
	k := installed(t)
	path := notebook(t, `!*go list -deps -f '{{if .Stale}}stale {{.ImportPath}}{{else}}cached{{end}}' `+modulePath+"/notebooks/show")
	if err := k.Run(t.Context(), path, RunOptions{Out: filepath.Dir(path)}); err != nil {
		t.Fatal(err)
	}
	if result := read(t, path); strings.Contains(result, `"stale `) || !strings.Contains(result, `"cached\n"`) {
		t.Errorf("a cell would compile packages again:\n%s", result)
	}
}

func TestAMalformedNotebookIsOneLine(t *testing.T) {
	k, path := installed(t), filepath.Join(t.TempDir(), "broken.ipynb")
	write(t, path, `{"cells": [`)
	wantError(t, k.Run(t.Context(), path, RunOptions{Out: t.TempDir()}), "broken.ipynb: not a notebook")
}

// eventually waits for something that another process brings about.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func ended(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)) // in a container, orphans may never be reaped
	return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
}

func TestCancellingEndsTheRunningCell(t *testing.T) {
	k := installed(t)
	path := notebook(t, "%%\n"+`os.WriteFile("pid", fmt.Append(nil, os.Getpid()), 0o644); time.Sleep(10 * time.Minute)`)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- k.Run(ctx, path, RunOptions{Out: filepath.Dir(path)}) }()
	var pid int
	eventually(t, "the cell runs", func() bool {
		text, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "pid"))
		pid, _ = strconv.Atoi(string(text))
		return pid != 0 || len(done) > 0
	})
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the context's error", err)
	}
	eventually(t, "the cell has ended", func() bool { return ended(pid) })
}
