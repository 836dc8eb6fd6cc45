//go:build unix

package main

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/graphnb/graphnb/internal/modeltest"
)

// endless would train for hours, so a test that ends has met its error before training.
var endless = strings.Fields("--model size --set epochs=1000000 --set batch=1")

// snapshot returns the content of each file under dir, but for locks.
func snapshot(dir string) map[string]string {
	files := map[string]string{}
	modeltest.Must(0, filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Ext(path) != ".lock" {
			files[path] = string(modeltest.Must(os.ReadFile(path)))
		}
		return err
	}))
	return files
}

// A limit on the size of files stands in for the full disk, in a process of its own.
func TestAFullDiskIsOneLineAndLeavesEarlierFilesWhole(t *testing.T) {
	if args := modeltest.ChildArgs(); args != nil {
		room := modeltest.Must(strconv.ParseUint(args[0], 10, 64))
		modeltest.Must(0, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: room}))
		os.Exit(execute(t.Context(), args[1:], os.Stdout, os.Stderr))
	}
	if testing.Short() {
		t.Skip("compiles in several processes")
	}
	dir, data := t.TempDir(), writeTU(t, modeltest.Sizes(1, 30, false))
	out, work := filepath.Join(dir, "my.model"), filepath.Join(dir, "work")
	brief := strings.Fields("--model size --set width=512 --set epochs=2") // a model of about 11 KB
	succeed(t, slices.Concat([]string{"train", data, "--out", out, "--work", work}, brief)...)
	long := slices.Concat([]string{"train", data, "--out", out, "--work", work, "--set", "width=512"}, endless)
	interruptOnceSaved(t, work, long)

	before := snapshot(dir)
	for name, test := range map[string]struct {
		room  int
		args  []string
		names string
	}{
		"no room at all":         {0, append([]string{"train", data, "--out", out}, endless...), out},
		"none for a checkpoint":  {5000, append(long, "--seed", "1"), ".checkpoint"},
		"none to replace one":    {5000, long, ".checkpoint"},
		"none in a fold":         {0, append([]string{"cv", data, "--work", work}, endless...), ".checkpoint"},
		"none for a whole model": {5000, append([]string{"train", data, "--out", out, "--seed", "1"}, brief...), out},
	} {
		child := modeltest.Child(within(t), t.Name(), append([]string{strconv.Itoa(test.room)}, test.args...)...)
		output, _ := child.CombinedOutput()
		if line := string(output); child.ProcessState.ExitCode() != 1 || strings.Count(line, "\n") != 1 ||
			!strings.Contains(line, test.names) || !strings.Contains(line, syscall.EFBIG.Error()) {
			t.Errorf("%s: %v, %q", name, child.ProcessState, line)
		}
		if after := snapshot(dir); !maps.Equal(before, after) {
			t.Fatalf("%s: the files changed, and are now %v", name, slices.Sorted(maps.Keys(after)))
		}
	}
}

// within bounds a call that would otherwise be endless.
func within(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

// interruptOnceSaved runs a command until it has a checkpoint in work.
func interruptOnceSaved(t *testing.T, work string, args []string) {
	ctx, cancel := context.WithCancel(within(t))
	go func() {
		defer cancel()
		for ctx.Err() == nil && modeltest.Must(filepath.Glob(filepath.Join(work, "*.checkpoint"))) == nil {
			time.Sleep(10 * time.Millisecond)
		}
	}()
	var output strings.Builder
	if execute(ctx, args, &output, &output); output.String() != "graphnb: interrupted\n" {
		t.Fatal(output.String())
	}
}

func TestUnwritablePlacesAreFoundBeforeTraining(t *testing.T) {
	dir, data := t.TempDir(), writeTU(t, modeltest.Sizes(1, 30, false))
	file, out := writeFile(t, filepath.Join(dir, "file"), "mine"), filepath.Join(dir, "my.model")
	folders := map[string]string{file: "not a directory"}
	if os.Getuid() != 0 { // root writes anywhere
		readOnly := filepath.Join(dir, "read-only")
		modeltest.Must(0, os.Mkdir(readOnly, 0o555))
		folders[readOnly] = "permission denied"
	}
	before := snapshot(dir)
	for folder, cause := range folders {
		inside := filepath.Join(folder, "my.model")
		wantFailure(t, 1, append([]string{"train", data, "--out", inside}, endless...), "cannot write "+inside, cause)
		wantFailure(t, 1, append([]string{"train", data, "--out", out, "--work", folder}, endless...), "work folder "+folder, cause)
		wantFailure(t, 1, append([]string{"cv", data, "--work", folder}, endless...), "work folder "+folder, cause)
	}
	wantFailure(t, 1, append([]string{"train", data, "--out", dir}, endless...), dir, "not a regular file")
	wantFailure(t, 2, append([]string{"train", data, "--out", ""}, endless...), "--out is empty")
	wantFailure(t, 2, append([]string{"train", file, "--out", file}, endless...), "overwrite the data")
	if after := snapshot(dir); !maps.Equal(before, after) {
		t.Errorf("the files became %v", after)
	}
}
