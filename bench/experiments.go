// Package bench reproduces the experiments of both papers. [Reproduce] runs them and writes a [Record]
// for each run. [Results] computes every table and figure from such records. See docs/results.md.
package bench

import (
	"slices"
	"strings"

	"github.com/graphnb/graphnb/internal/settings"
)

type experiment struct {
	name    string
	arms    []arm
	tables  func(*Results) []Table
	figures func(*Results) []Figure
}

// experiments are in the order in which they run: the headline tables first.
var experiments = []experiment{table1, csl, isomorphism, ablations, table2, figures, molecules, suite, equivariant}

// Experiments returns the experiments' names, in the order in which they run.
func Experiments() []string {
	var names []string
	for _, e := range experiments {
		names = append(names, e.name)
	}
	return names
}

// choose returns the named experiments, or all.
func choose(names []string) ([]experiment, error) {
	for _, name := range names {
		if !slices.Contains(Experiments(), strings.ToLower(name)) {
			return nil, settings.OneOf("experiment", name, Experiments()...)
		}
	}
	return slices.DeleteFunc(slices.Clone(experiments), func(e experiment) bool {
		return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, e.name) })
	}), nil
}

// runsOf lists each run once, though experiments share arms.
func runsOf(chosen []experiment, p Profile) (runs []run) {
	listed := map[string]bool{}
	for _, e := range chosen {
		for _, a := range e.arms {
			for _, r := range a.runs(p) {
				if !listed[r.path()] && !(p == Smoke && a.noSmoke) {
					listed[r.path()], runs = true, append(runs, r)
				}
			}
		}
	}
	return runs
}

// each returns what makers make of each value.
func each[T, U any](values []T, makers ...func(T) U) (made []U) {
	for _, maker := range makers {
		for _, value := range values {
			made = append(made, maker(value))
		}
	}
	return made
}
