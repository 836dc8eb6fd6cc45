package graphnb_test

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/graphnb/graphnb"
)

func TestSourceHoldsEveryPackageAndNotebook(t *testing.T) {
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && (name != "." && strings.HasPrefix(entry.Name(), ".") || entry.Name() == "runs") {
			return fs.SkipDir
		}
		notebook, _ := path.Match("notebooks/*.ipynb", name)
		if notebook || path.Ext(name) == ".go" || name == "go.mod" || name == "go.sum" {
			if _, err := fs.Stat(graphnb.Source(), name); err != nil {
				t.Errorf("%s is not embedded: add it to the patterns in source.go", name)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func ExampleSource() {
	mod, err := fs.ReadFile(graphnb.Source(), "go.mod")
	first, _, _ := strings.Cut(string(mod), "\n")
	fmt.Println(first, err)
	// Output: module github.com/graphnb/graphnb <nil>
}
