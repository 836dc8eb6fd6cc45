package format

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/graphnb/graphnb/graphs"
)

// The spellings of the column of classes. The second kind means the graph's class wherever it stands.
var (
	labelNames      = []string{"label", "class", "classlabel"}
	graphLabelNames = []string{"graphlabel", "graphclass"}
)

func (c *column) holdsClasses() bool {
	name := spelling(c.name)
	return (c.stated == unstated || c.stated == category) && (slices.Contains(labelNames, name) || slices.Contains(graphLabelNames, name))
}

// setOutcomes gives the graphs their labels or targets, from the sheet of graphs. from is the set's path.
func setOutcomes(data *graphs.Dataset, s *sheet, from string) error {
	if err := s.complete(); err != nil {
		return err
	}
	var classes *column
	for _, c := range s.columns {
		switch {
		case !c.holdsClasses() || c.blank():
		case classes != nil:
			return fmt.Errorf("%s: both %q and %q may hold the graphs' classes: rename one", from, classes.name, c.name)
		default:
			classes = c
		}
	}
	var targets []*column
	for _, c := range s.columns {
		if c.stated == target || c.stated == flag || classes == nil && c.kind() == number {
			targets = append(targets, c)
		}
	}
	if classes == nil {
		if classes = impliedClasses(s, targets); classes != nil {
			targets = nil
			s.note("Read the graph column %q as the classes.", classes.name)
		}
	}
	if err := setNamedTargets(data, s, targets); err != nil {
		return err
	}
	used := map[*column]bool{classes: true}
	for _, c := range targets {
		used[c] = true
	}
	var unused []string
	for _, c := range s.columns {
		if !used[c] && !c.holdsClasses() {
			unused = append(unused, c.name)
		}
	}
	s.noteUnused(unused)
	if classes == nil {
		return nil
	}
	return setClasses(data, s, classes)
}

// impliedClasses finds classes under another name: a lone target of 0 and 1, or words called "y" or "target".
func impliedClasses(s *sheet, targets []*column) *column {
	if len(targets) == 1 && targets[0].stated == unstated && targets[0].all(func(value string) bool { return value == "0" || value == "1" }) {
		return targets[0]
	}
	for _, c := range s.columns {
		if name := spelling(c.name); (name == "y" || name == "target") && c.kind() == category && !slices.ContainsFunc(targets, isStated) {
			return c
		}
	}
	return nil
}

func isStated(c *column) bool { return c.stated != unstated }

// meansMissing tells what spreadsheets, R and pandas write for no value.
func meansMissing(value string) bool {
	return slices.Contains([]string{"nan", "na", "n/a", "#n/a", "<na>", "null"}, strings.ToLower(value))
}

func setClasses(data *graphs.Dataset, s *sheet, c *column) error {
	data.Task = graphs.Classification
	for i, g := range data.Graphs {
		if g.Label = c.values[i]; c.bare && c.stated == unstated && meansMissing(g.Label) {
			return s.places[i].errorf("the label %q may mean that there is none: leave it empty, or name the column %q if it is a class",
				g.Label, category.heading("graph_label"))
		}
	}
	if c.stated == unstated && holdsFractions(c) {
		s.note("Read the labels as classes; for regression, name their column %q.", target.heading(c.name))
	}
	if a, b, found := alike(data.Classes()); found {
		s.note("Kept %q and %q as two classes.", a, b)
	}
	return nil
}

func setNamedTargets(data *graphs.Dataset, s *sheet, targets []*column) error {
	if len(targets) == 0 {
		return nil
	}
	task := graphs.MultiLabel
	var names []string
	var columns [][]float64
	for _, c := range targets {
		numbers, err := s.numbers(c)
		if err != nil {
			return err
		}
		other := slices.IndexFunc(numbers, func(x float64) bool { return x != 0 && x != 1 && !math.IsNaN(x) })
		if other >= 0 && c.stated == flag {
			return s.places[other].errorf("column %q: %s is neither 0 nor 1", c.name, strconv.Quote(c.values[other]))
		}
		if other >= 0 || c.stated == target || c.stated == number {
			task = graphs.Regression
		}
		names, columns = append(names, c.name), append(columns, numbers)
	}
	setTargets(data, task, columns)
	data.Targets = names
	if !slices.ContainsFunc(targets, isStated) {
		s.note(`Read %s as %s targets; a column of classes must be named "label".`, quoteAll(names), task)
	}
	return nil
}
