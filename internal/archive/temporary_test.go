package archive

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestWritingRemovesOnlyWhatDeadWritersLeft(t *testing.T) {
	path, _ := sample(t)
	pending := func() string {
		file, err := create(path)
		if err != nil {
			t.Fatal(err)
		}
		file.File.Close()
		return file.Name()
	}
	dead, living, dir := pending(), pending(), filepath.Dir(path)
	stays := map[string]bool{dead: false, living: true}
	for _, name := range []string{".a.model2", ".a.model.backup-of-monday", ".b.model1234567890123456789", "a.model1234567890123456789"} {
		stays[filepath.Join(dir, name)] = true
	}
	for name := range stays {
		if name != living {
			if err := errors.Join(os.WriteFile(name, nil, 0o644), os.Chtimes(name, time.Time{}, time.Now().Add(-time.Hour))); err != nil {
				t.Fatal(err)
			}
		}
	}
	if err := Write(path, "toy", nil, nil); err != nil {
		t.Fatal(err)
	}
	for name, want := range stays {
		if _, err := os.Stat(name); (err == nil) != want {
			t.Errorf("%s should stay: %v; %v", name, want, err)
		}
	}
}
