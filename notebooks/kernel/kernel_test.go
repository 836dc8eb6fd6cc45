package kernel

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/graphnb/graphnb"
)

var setupOnce = sync.OnceValues(func() (*Kernel, error) { return Setup(context.Background(), os.Stderr) })

// installed returns the real kernel, from the default home.
func installed(t *testing.T) *Kernel {
	t.Helper()
	if testing.Short() {
		t.Skip("needs the real kernel")
	}
	k, err := setupOnce()
	if err != nil {
		t.Fatal(err)
	}
	quiet := *k
	quiet.progress = t.Output()
	return &quiet
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func wantError(t *testing.T, err error, fragments ...string) {
	t.Helper()
	if err == nil || strings.Contains(err.Error(), "\n") {
		t.Fatalf("got %q, want one line with %q", err, fragments)
	}
	for _, fragment := range fragments {
		if !strings.Contains(err.Error(), fragment) {
			t.Errorf("%q lacks %q", err, fragment)
		}
	}
}

func TestSetupNamesWhatTheMachineLacks(t *testing.T) {
	goCommand, err := exec.LookPath("go")
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		python string // what python3 answers, or "" for none
		hasGo  bool
		want   string
	}{
		{"", true, "python3 is not on PATH"},
		{"9 2 True", true, "is 3.9"},
		{"12 1 False", true, "python3-venv"},
		{"12 1 True", false, "go is not on PATH"},
		{"12 1 True", true, "C compiler"},
	} {
		bin := t.TempDir()
		t.Setenv("PATH", bin)
		t.Setenv("CC", "")
		t.Setenv("GRAPHNB_HOME", t.TempDir())
		if test.python != "" {
			write(t, filepath.Join(bin, "python3"), "#!/bin/sh\necho "+test.python+"\necho /usr\n")
		}
		if test.hasGo {
			write(t, filepath.Join(bin, "go"), "#!/bin/sh\nexec '"+goCommand+"' \"$@\"\n")
		}
		_, err := Setup(t.Context(), nil)
		wantError(t, err, test.want)
	}
}

func TestAnInterruptedStepStartsAgainFromNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "step")
	half := filepath.Join(dir, "half")
	if err := once(dir, func() error { write(t, half, ""); return context.Canceled }); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	builds := 0
	for range 2 {
		if err := once(dir, func() error { builds++; return nil }); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := os.Stat(half); builds != 1 || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%d builds, want 1; the half-made file: %v", builds, err)
	}
}

func TestACheckoutAndAnInstalledVersionShareAHome(t *testing.T) {
	root := t.TempDir()
	configure := func() *Kernel {
		k := &Kernel{Home: root}
		if err := errors.Join(k.placeModule(), k.configureJupyter()); err != nil {
			t.Fatal(err)
		}
		return k
	}
	inside := configure()
	t.Chdir(t.TempDir())
	away := configure()
	if strings.HasPrefix(inside.Module, root) || !strings.HasPrefix(away.Module, root) {
		t.Errorf("the module is %s in the checkout and %s away from it", inside.Module, away.Module)
	}
	sum, _ := fs.ReadFile(graphnb.Source(), "go.sum")
	for _, k := range []*Kernel{inside, away} {
		if spec := read(t, filepath.Join(k.jupyter, "data/kernels/gonb/kernel.json")); !strings.Contains(spec, `-go_work=`+k.Module+`"`) {
			t.Errorf("the kernelspec for %s is %s", k.Module, spec)
		}
		if read(t, filepath.Join(k.Module, "go.sum")) != string(sum) {
			t.Errorf("%s has another go.sum", k.Module)
		}
	}
}

func TestLaterSetupsNeedNoNetwork(t *testing.T) {
	installed(t)
	t.Setenv("GOPROXY", "off")
	t.Setenv("PIP_NO_INDEX", "1")
	var progress strings.Builder
	if _, err := Setup(t.Context(), &progress); err != nil {
		t.Fatal(err)
	}
	for _, word := range []string{"Installing Jupyter", "Building", "not all"} {
		if strings.Contains(progress.String(), word) {
			t.Errorf("the second set-up said %q", progress.String())
		}
	}
}

func version(content string, names ...string) fstest.MapFS {
	module := fstest.MapFS{}
	for _, name := range names {
		module["notebooks/"+name+".ipynb"] = &fstest.MapFile{Data: []byte(content)}
	}
	return module
}

func TestCopiesAreUpdatedUnlessEdited(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "earlier.ipynb"), "mine")
	if err := copyNotebooks(dir, version("one", "earlier", "edited", "untouched")); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(dir, "edited.ipynb"), "mine")
	for _, content := range []string{"two", "three"} {
		if err := copyNotebooks(dir, version(content, "earlier", "edited", "untouched", "new")); err != nil {
			t.Fatal(err)
		}
		for name, want := range map[string]string{"earlier": "mine", "edited": "mine", "untouched": content, "new": content} {
			if got := read(t, filepath.Join(dir, name+".ipynb")); got != want {
				t.Errorf("%s holds %q, want %q", name, got, want)
			}
		}
	}
}

func TestShortNames(t *testing.T) {
	module := version("", "01-quickstart", "02-exact-inference")
	for name, want := range map[string]string{
		"01-quickstart":       "01-quickstart.ipynb",
		"01-quickstart.ipynb": "01-quickstart.ipynb",
		"exact-inference":     "02-exact-inference.ipynb",
	} {
		if got, err := match(module, name); got != want {
			t.Errorf("%s is %q, %v; want %s", name, got, err, want)
		}
	}
	_, err := match(module, "elsewhere/01-quickstart.ipynb")
	wantError(t, err, "elsewhere/", "01-quickstart, 02-exact-inference")
}
