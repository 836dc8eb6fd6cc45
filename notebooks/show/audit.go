package show

import (
	"context"
	"strings"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/audit"
)

// Audit displays what "graphnb describe" prints. Beyond the summary of [Dataset], that is the classes' shares,
// isolated nodes, and isomorphic duplicates with the accuracy ceiling that they imply. On a large set it takes a while.
func Audit(ctx context.Context, data *graphs.Dataset, options ...Option) error {
	return attempt("Audit", func() error {
		if err := data.Check(); err != nil {
			return err
		}
		report, err := audit.Of(ctx, data)
		if err != nil {
			return err
		}
		var rows [][]any
		for line := range strings.Lines(report.String()) {
			name, value, _ := strings.Cut(line, "  ")
			rows = append(rows, []any{name, strings.TrimSpace(value)})
		}
		return table(nil, rows, resolve(options))
	})
}
