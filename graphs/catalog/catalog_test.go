package catalog

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// mirror points the catalog at an empty cache and a loopback server.
// It returns the cache, the server, and its count of requests.
func mirror(t *testing.T, handler http.HandlerFunc) (string, *httptest.Server, *atomic.Int32) {
	t.Helper()
	requests, root := new(atomic.Int32), t.TempDir()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	t.Setenv("GRAPHNB_HOME", root)
	t.Setenv("GRAPHNB_DATA", "")
	t.Setenv("GRAPHNB_MIRROR", server.URL+"/")
	return filepath.Join(root, "data"), server, requests
}

// tinyTU is an archive of two graphs, labelled a and b.
func tinyTU() []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, part := range [][2]string{{"A", "1, 2\n2, 1\n"}, {"graph_indicator", "1\n1\n2\n"}, {"graph_labels", "a\nb\n"}} {
		entry, _ := archive.CreateHeader(&zip.FileHeader{Name: "TINY/TINY_" + part[0] + ".txt", Method: zip.Store})
		fmt.Fprint(entry, part[1])
	}
	archive.Close()
	return packed.Bytes()
}

func serveTiny(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/tu/TINY.zip" {
		http.NotFound(w, r)
		return
	}
	w.Write(tinyTU())
}

func wantTiny(t *testing.T, name string) {
	t.Helper()
	if data, err := Load(t.Context(), name); err != nil || fmt.Sprint(data.Classes()) != "[a b]" {
		t.Errorf("%s: %v, %v", name, data, err)
	}
}

func wantOneLine(t *testing.T, err error, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if err == nil || !strings.Contains(err.Error(), fragment) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got error %v, want one line with %q", err, fragment)
		}
	}
}

// contents lists the files under root, but for locks.
func contents(root string) (names []string) {
	filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(path, ".lock") {
			names = append(names, entry.Name())
		}
		return nil
	})
	return names
}

func put(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
		t.Fatal(err)
	}
}

func TestConcurrentLoadsDownloadOnce(t *testing.T) {
	cache, _, requests := mirror(t, serveTiny)
	put(t, filepath.Join(cache, "tu", "TINY.zip.part", "TINY.zip"), []byte("left by a crash"))
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() { wantTiny(t, "TINY") })
	}
	group.Wait()
	wantTiny(t, "Tiny")
	if got := fmt.Sprint(contents(cache)); requests.Load() != 1 || got != "[TINY.zip]" {
		t.Errorf("%d requests left %s", requests.Load(), got)
	}
}

func TestATUNameIsTriedInCapitals(t *testing.T) {
	mirror(t, serveTiny)
	wantTiny(t, "tiny")
}

func TestABadDownloadNeverEntersTheCache(t *testing.T) {
	defer func(old time.Duration) { patience = old }(patience)
	archive := tinyTU()
	for cause, handler := range map[string]http.HandlerFunc{
		"no such file":            http.NotFound,
		"503 Service Unavailable": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(503) },
		"(MUTAG.zip is truncated": func(w http.ResponseWriter, _ *http.Request) { w.Write(archive[:100]) },
		"not a zip archive":       func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>\nPlease log in") },
		"published set has 188":   func(w http.ResponseWriter, _ *http.Request) { w.Write(archive) },
		"checksum error": func(w http.ResponseWriter, _ *http.Request) {
			w.Write(bytes.Replace(archive, []byte("a\nb\n"), []byte("b\nb\n"), 1))
		},
		"cut off after 100 bytes": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "1000")
			w.Write(archive[:100])
		},
		"no answer for": func(w http.ResponseWriter, r *http.Request) {
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		},
	} {
		if patience = time.Minute; cause == "no answer for" {
			patience = 50 * time.Millisecond
		}
		cache, server, _ := mirror(t, handler)
		_, err := Load(t.Context(), "mutag")
		wantOneLine(t, err, cause, server.URL+"/tu/MUTAG.zip", "save it as "+filepath.Join(cache, "tu", "MUTAG.zip"))
		if left := contents(cache); left != nil {
			t.Errorf("%s: the cache holds %v", cause, left)
		}
	}
}

func TestAFileSavedByHandIsUsed(t *testing.T) {
	_, server, _ := mirror(t, serveTiny)
	server.Close()
	t.Setenv("GRAPHNB_MIRROR", strings.Replace(server.URL, "//", "//me:secret@", 1))
	_, err := Load(t.Context(), "TINY")
	wantOneLine(t, err, `unknown data set "TINY"`, "k-regular", "cannot download http://me:xxxxx@")
	_, target, _ := strings.Cut(err.Error(), "save it as ")
	put(t, target, tinyTU())
	wantTiny(t, "TINY")

	put(t, target, []byte("spoilt"))
	_, err = Load(t.Context(), "TINY")
	wantOneLine(t, err, "delete "+target)
}

func TestTheDataFolderComesFirstAndStaysUnchanged(t *testing.T) {
	cache, _, requests := mirror(t, serveTiny)
	root := t.TempDir()
	t.Setenv("GRAPHNB_DATA", root)
	put(t, filepath.Join(root, "tu", "Mine.zip"), tinyTU())
	put(t, filepath.Join(cache, "tu", "Mine.zip"), []byte("spoilt"))
	wantTiny(t, "mine")
	wantTiny(t, "TINY")
	if got := fmt.Sprint(contents(root)); requests.Load() != 1 || got != "[Mine.zip]" {
		t.Errorf("%d requests; the folder holds %s", requests.Load(), got)
	}
	t.Setenv("GRAPHNB_DATA", filepath.Join(root, "absent"))
	_, err := Load(t.Context(), "TINY")
	wantOneLine(t, err, "GRAPHNB_DATA", "not a folder")
}

func TestNamesAndPaths(t *testing.T) {
	_, _, requests := mirror(t, http.NotFound)
	t.Chdir(t.TempDir())
	put(t, "csl/one.g6", []byte("Bw"))
	put(t, "mine/one.g6", []byte("Bw"))
	for name, want := range map[string]int{"csl": 150, "./csl": 1, "mine": 1, "K-Regular": 1000} {
		if data, err := Load(t.Context(), name); err != nil || len(data.Graphs) != want {
			t.Errorf("%s: want %d graphs; %v", name, want, err)
		}
	}
	for name, fragment := range map[string]string{"": "is empty", "absent.zip": "absent.zip: no such file", "../absent": "no such file"} {
		_, err := Load(t.Context(), name)
		wantOneLine(t, err, fragment)
	}
	if requests.Load() != 0 {
		t.Error("a path was looked for on the server")
	}
	_, err := Load(t.Context(), "imdb")
	wantOneLine(t, err, `unknown data set "imdb"`, "IMDB-BINARY-degree")
}

func TestCancellingADownload(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cache, _, _ := mirror(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	if _, err := Load(ctx, "TINY"); !errors.Is(err, context.Canceled) || contents(cache) != nil {
		t.Errorf("%v; the cache holds %v", err, contents(cache))
	}
}
