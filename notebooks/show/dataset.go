package show

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/graphnb/graphnb/graphs"
)

// Dataset displays a summary of data: its sizes, classes or targets, features, folds and notes.
func Dataset(data *graphs.Dataset, options ...Option) error {
	return attempt("Dataset", func() error {
		if err := data.Check(); err != nil {
			return err
		}
		rows := [][]any{{"Graphs", len(data.Graphs)}}
		add := func(name, value string) {
			if value != "" {
				rows = append(rows, []any{name, value})
			}
		}
		var nodes, edges []int
		for _, g := range data.Graphs {
			nodes, edges = append(nodes, g.Nodes), append(edges, len(g.Edges))
		}
		add("Nodes", spread(nodes))
		add("Edges", spread(edges))
		add("Task", data.Task.String())
		classes, counts := data.Classes(), data.ClassCounts()
		for i, class := range classes {
			classes[i] = fmt.Sprintf("%s (%d)", class, counts[class])
		}
		add("Classes (graphs)", list(classes))
		add("Targets", list(data.Targets))
		add("Node labels", list(data.NodeColumns.Labels))
		add("Node attributes", list(data.NodeColumns.Attributes))
		add("Edge labels", list(data.EdgeColumns.Labels))
		add("Edge attributes", list(data.EdgeColumns.Attributes))
		if len(data.Splits) > 0 {
			add("Folds", fmt.Sprint(len(data.Splits)))
		}
		for _, note := range data.Notes {
			add("Note", note)
		}
		s := resolve(options)
		s.title = cmp.Or(s.title, data.Name)
		return table(nil, rows, s)
	})
}

func spread(counts []int) string {
	if len(counts) == 0 {
		return ""
	}
	low, high, sum := slices.Min(counts), slices.Max(counts), 0
	if low == high {
		return fmt.Sprintf("%d in each graph", low)
	}
	for _, count := range counts {
		sum += count
	}
	return fmt.Sprintf("%d to %d, mean %.1f", low, high, float64(sum)/float64(len(counts)))
}

func list(names []string) string {
	const most = 12
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
