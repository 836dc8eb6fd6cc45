package kernel

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/graphnb/graphnb"
)

const (
	copiesFolder = "graphnb-notebooks"
	copiesRecord = ".graphnb.json" // the digest of each notebook as it was copied
	notebookGlob = "notebooks/*.ipynb"
)

// Notebooks returns the folder of graphnb's notebooks. In a checkout that is
// its own. Anywhere else it is graphnb-notebooks in the working folder, into
// which the embedded notebooks and docs are copied; a copy that was edited is left alone.
func Notebooks() (string, error) {
	if root := checkout(); root != "" {
		return filepath.Join(root, "notebooks"), nil
	}
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	if filepath.Base(dir) != copiesFolder {
		dir = filepath.Join(dir, copiesFolder)
	}
	if err := copyNotebooks(dir, graphnb.Source()); err != nil {
		return "", fmt.Errorf("copying the notebooks: %w", err)
	}
	return dir, nil
}

// copyNotebooks adds the module's notebooks, and the pages that they link to, where dir lacks them, and updates those
// that are still as an earlier version copied them.
func copyNotebooks(dir string, module fs.FS) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	var before map[string]string
	if text, err := os.ReadFile(filepath.Join(dir, copiesRecord)); err == nil {
		_ = json.Unmarshal(text, &before) // without a record, every file counts as edited
	}
	after := map[string]string{}
	var sources []string
	for _, pattern := range []string{notebookGlob, "notebooks/" + firstPage, "docs/*"} {
		found, _ := fs.Glob(module, pattern) // the patterns are valid
		sources = append(sources, found...)
	}
	for _, source := range sources {
		content, err := fs.ReadFile(module, source)
		if err != nil {
			return err
		}
		name := strings.TrimPrefix(source, "notebooks/")
		after[name] = digest(string(content))
		old, err := os.ReadFile(filepath.Join(dir, name))
		unedited := err == nil && digest(string(old)) == before[name]
		if errors.Is(err, fs.ErrNotExist) || unedited && before[name] != after[name] {
			target := filepath.Join(dir, name)
			if err := cmp.Or(os.MkdirAll(filepath.Dir(target), 0o755), renameio.WriteFile(target, content, 0o644)); err != nil {
				return err
			}
		}
	}
	return writeJSON(filepath.Join(dir, copiesRecord), after)
}

// Find returns the path of a notebook. name is a file, with or without
// ".ipynb", or else one of [Notebooks], such as "01-quickstart" or "quickstart".
func Find(name string) (string, error) {
	for _, file := range []string{name + ".ipynb", name} {
		if info, err := os.Stat(file); err == nil && !info.IsDir() {
			return file, nil
		}
	}
	module := graphnb.Source()
	if root := checkout(); root != "" {
		module = os.DirFS(root)
	}
	file, err := match(module, name)
	if err != nil {
		return "", err
	}
	dir, err := Notebooks()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, file), nil
}

// match returns the file name of the module's notebook that goes by name.
func match(module fs.FS, name string) (string, error) {
	files, _ := fs.Glob(module, notebookGlob)
	known := make([]string, len(files))
	for i, file := range files {
		known[i] = stem(file)
		_, title, _ := strings.Cut(known[i], "-")
		if short := strings.TrimSuffix(name, ".ipynb"); short != "" && (short == known[i] || short == title) {
			return path.Base(file), nil
		}
	}
	return "", fmt.Errorf("no notebook %q: it is neither a file nor one of graphnb's (%s)", name, strings.Join(known, ", "))
}
