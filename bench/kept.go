package bench

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/graphnb/graphnb/gdc"
)

// Model returns the paper's method as it was trained by an objective on the first fold of IMDB-BINARY.
// These models are kept beside the records, so that readers can explore without training.
func (r *Results) Model(objective gdc.Objective) (*gdc.Model, error) {
	path := paperMethod(imdb, string(objective), approx).runs(r.profile)[0].modelPath()
	content, err := fs.ReadFile(r.folder, path)
	if err != nil {
		return nil, fmt.Errorf("no model is kept for the objective %q: %w", objective, err)
	}
	dir, err := os.MkdirTemp("", "graphnb") // models are opened by path, and this one may be embedded
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, filepath.Base(path))
	if err := os.WriteFile(file, content, 0o600); err != nil {
		return nil, err
	}
	return gdc.Load(file)
}
