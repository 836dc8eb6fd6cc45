package kernel

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/graphnb/graphnb/internal/testenv"
)

// askForHelp asks a new kernel to complete a name and to explain another, before any cell has run.
const askForHelp = `
import sys
from jupyter_client.manager import start_new_kernel

manager, client = start_new_kernel(kernel_name="gonb", startup_timeout=180, stdout=sys.stderr)
try:
    code = 'import "github.com/graphnb/graphnb/learn"\n%%\nlearn.Evaluate()\nlearn.CrossV'
    for _ in range(8):  # GoNB gives gopls 8 seconds, which a busy machine can miss while the packages load
        if matches := client.complete(code, reply=True, timeout=180)["content"]["matches"]:
            break
    print(matches)
    print(client.inspect(code, code.index("Evaluate") + 2, reply=True, timeout=180)["content"]["data"])
finally:
    manager.shutdown_kernel()
`

func TestCompletionAndHelpWorkBeforeAnyCellHasRun(t *testing.T) {
	testenv.Long(t, "builds gopls")
	k, scratch := installed(t), t.TempDir()
	k.Versions = map[string]string{"Go": k.Versions["Go"]} // other tests share the map
	if err := k.InstallCompletion(t.Context()); err != nil {
		t.Fatal(err)
	}
	k.warmCompletion(t.Context())
	path, err := k.labPath(scratch, "")
	if err != nil {
		t.Fatal(err)
	}
	cmd := k.jupyterCommand(t.Context(), t.TempDir(), scratch, "-c", askForHelp)
	cmd.Env = append(cmd.Env, "PATH="+path)
	if got, err := output(t.Context(), cmd); err != nil || !strings.Contains(got, "CrossValidate") || !strings.Contains(got, "func learn.Evaluate(") {
		t.Errorf("%s, %v", got, err)
	}
}

func TestAWrongImportGetsAdviceThatApplies(t *testing.T) {
	testenv.Long(t, "starts two kernels")
	for name, advice := range map[string]string{modulePath + "/lern": "graphnb has no package", "example.com/other": "GOPROXY= go get example.com/other"} {
		source, _ := json.Marshal("import other \"" + name + "\"\n%%\nother.New()")
		path := filepath.Join(t.TempDir(), "wrong.ipynb")
		write(t, path, `{"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [{"cell_type": "code", "metadata": {}, "execution_count": null, "outputs": [], "source": `+string(source)+`}]}`)
		wantError(t, installed(t).Run(t.Context(), path, RunOptions{Out: t.TempDir()}), advice)
	}
}

func TestTheFirstPageOpensOnlyOnTheFirstVisit(t *testing.T) {
	k, dir := &Kernel{jupyter: t.TempDir()}, t.TempDir()
	workspaces := func() []string {
		if err := k.openFirstPage(dir); err != nil {
			t.Fatal(err)
		}
		found, _ := filepath.Glob(filepath.Join(k.jupyter, "config", "lab", "workspaces", "*"))
		return found
	}
	if found := workspaces(); found != nil {
		t.Fatalf("without a page: %v", found)
	}
	write(t, filepath.Join(dir, firstPage), "# Hello")
	path := workspaces()[0]
	first := read(t, path)
	write(t, path, "the user's tabs")
	if later := read(t, workspaces()[0]); !strings.Contains(first, firstPage) || later != "the user's tabs" {
		t.Errorf("%s, and later %s", first, later)
	}
}

func TestTheCopiedNotebooksComeWithTheirPages(t *testing.T) {
	dir := t.TempDir()
	if err := copyNotebooks(dir, fstest.MapFS{"notebooks/README.md": {}, "docs/gdc.md": {}}); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"README.md", "docs/gdc.md"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			t.Error(err)
		}
	}
}
