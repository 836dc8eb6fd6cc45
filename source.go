// Package graphnb carries the module's own source, so that an installed
// command can unpack the packages that its notebooks import.
//
// The library starts at packages graphs and learn.
package graphnb

import (
	"embed"
	"io/fs"
)

// The folder notebooks is named piece by piece, because running notebooks
// leaves checkpoints and pages in it.
//
//go:embed go.mod go.sum *.go
//go:embed bench cmd docs gdc graphs internal learn pfgnn
//go:embed notebooks/*.ipynb notebooks/*.go notebooks/README.md notebooks/kernel notebooks/report notebooks/show
var source embed.FS

// Source returns go.mod, go.sum, the packages, the notebooks and the docs, as they were
// when the program was built.
func Source() fs.FS { return source }
