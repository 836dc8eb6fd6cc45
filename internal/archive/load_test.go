package archive_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	_ "github.com/graphnb/graphnb/gdc"
	"github.com/graphnb/graphnb/learn"
	_ "github.com/graphnb/graphnb/pfgnn"
)

// The files in testdata are untrained models of width 2, with the classes a and b.
var kinds = []string{"gdc", "pfgnn"}

// entries returns the contents of a model in testdata, by name.
func entries(t testing.TB, kind string) map[string]string {
	zipped, err := zip.OpenReader(filepath.Join("testdata", kind+".model"))
	if err != nil {
		t.Fatal(err)
	}
	defer zipped.Close()
	contents := map[string]string{}
	for _, entry := range zipped.File {
		content, err := fs.ReadFile(zipped, entry.Name)
		if err != nil {
			t.Fatal(err)
		}
		contents[entry.Name] = string(content)
	}
	return contents
}

func pack(contents map[string]string, method uint16) []byte {
	var packed bytes.Buffer
	zipped := zip.NewWriter(&packed)
	for name, content := range contents {
		entry, _ := zipped.CreateHeader(&zip.FileHeader{Name: name, Method: method})
		_, _ = entry.Write([]byte(content))
	}
	_ = zipped.Close()
	return packed.Bytes()
}

// load gives a model or an error that names the file, within 200 MB.
func load(t *testing.T, path string, content []byte) (learn.Model, error) {
	t.Helper()
	if err := os.WriteFile(path, content, 0o644); err != nil {
		t.Fatal(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	model, err := learn.Load(path)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 200e6 {
		t.Errorf("a file of %d bytes took %d", len(content), allocated)
	}
	if err != nil && !strings.Contains(err.Error(), path) {
		t.Errorf("%v does not name the file", err)
	}
	if err == nil && len(model.Classes())+len(model.Targets()) == 0 {
		t.Error("the model predicts nothing")
	}
	return model, err
}

func TestSavedModelsLoadEvenIfZippedAgain(t *testing.T) {
	for _, kind := range kinds {
		model, err := load(t, filepath.Join(t.TempDir(), "a.model"), pack(entries(t, kind), zip.Deflate))
		if err != nil || strings.Join(model.Classes(), " ") != "a b" {
			t.Errorf("%s: %v", kind, err)
		}
	}
}

func TestSmallModelFilesCannotClaimMuchMemory(t *testing.T) {
	largest := strings.NewReplacer(`"width":2`, `"width":1024`, `"depths":[1]`, `"depths":[24,24,24,24,24,24]`,
		`"layers":1`, `"layers":32`, `"depth":1`, `"depth":8`)
	for _, kind := range kinds {
		for fragment, change := range map[string]func(map[string]string){
			"bytes for graphnb.json": func(c map[string]string) {
				c["graphnb.json"] = strings.Replace(c["graphnb.json"], `"layout":[`, `"layout":[`+strings.Repeat("{},", 2e6), 1)
			},
			"bytes for weights.npy": func(c map[string]string) { c["weights.npy"] += strings.Repeat("\x00", 8<<20) },
			"weights":               func(c map[string]string) { c["graphnb.json"] = largest.Replace(c["graphnb.json"]) },
		} {
			contents := entries(t, kind)
			change(contents)
			if _, err := load(t, filepath.Join(t.TempDir(), "a.model"), pack(contents, zip.Deflate)); err == nil || !strings.Contains(err.Error(), fragment) {
				t.Errorf("%s: got %v, want %q", kind, err, fragment)
			}
		}
	}
}

// FuzzLoad changes either a whole file or, since checksums would stop most of those changes, one entry.
func FuzzLoad(f *testing.F) {
	for _, kind := range kinds {
		contents := entries(f, kind)
		f.Add(pack(contents, zip.Store), []byte(nil), []byte(nil))
		f.Add([]byte(contents["graphnb.json"]), []byte(contents["weights.npy"]), []byte(contents["given.npy"]))
	}
	path := filepath.Join(f.TempDir(), "fuzzed.model")
	f.Fuzz(func(t *testing.T, first, weights, given []byte) {
		if !bytes.HasPrefix(first, []byte("PK")) {
			first = pack(map[string]string{"graphnb.json": string(first), "weights.npy": string(weights), "given.npy": string(given)}, zip.Store)
		}
		_, _ = load(t, path, first)
	})
}
