package bench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/graphnb/graphnb/internal/estimator"
	"github.com/graphnb/graphnb/internal/settings"
	"github.com/graphnb/graphnb/learn"
	"github.com/graphnb/graphnb/pfgnn"
)

// version is what decides a run's result, besides its data, seed and fold.
type version struct {
	settings map[string]any // as a record holds them
	revision int
	idle     settings.Idle
}

// withAttributes lists the sets on which gdc runs whose nodes have attributes. Some settings are idle on the others.
var withAttributes = []string{imdbDegree}

// version returns the run's, as the code stands.
func (r run) version() (v version, err error) {
	var inputs learn.Inputs
	if slices.Contains(withAttributes, r.data) {
		inputs.NodeColumns.Attributes = []string{"some"}
	}
	d, err := estimator.Describe(r.model, inputs, r.changes()...)
	if r.pairs { // an untrained network stays as it is, whatever becomes of training
		d.Revision, d.Idle = 0, settings.Idle{}
		d.Idle.When(true, "without training", settings.Keys(learn.Training{})...)
	}
	if r.pairs && r.model == "pfgnn" {
		d.Config, err = pfgnn.IsomorphismConfig().Set(r.changes()...)
	}
	v = version{revision: d.Revision, idle: d.Idle}
	encoded, _ := json.Marshal(d.Config) // plain data
	return v, cmp.Or(err, json.Unmarshal(encoded, &v.settings))
}

// made reports whether a record is of this version. A setting that one of the two lacks has
// its zero value there, which is always the behaviour from before the setting existed.
func (v version) made(record *Record) bool {
	isZero := func(value any) bool { return value == nil || reflect.ValueOf(value).IsZero() }
	for _, key := range slices.AppendSeq(slices.Collect(maps.Keys(v.settings)), maps.Keys(record.Settings)) {
		then, now := record.Settings[key], v.settings[key]
		if v.idle[key] == "" && !reflect.DeepEqual(then, now) && !(isZero(then) && isZero(now)) {
			return false
		}
	}
	return record.Revision == v.revision
}

// A caveat is something that a reader must know of a figure. Tables show its mark, and figures its words.
type caveat struct {
	mark, words, note string
	applies           func(run, *Record) bool
}

var caveats = []caveat{
	{"†", "stale", "Recorded with an earlier version of the model, and not yet run again.", func(r run, record *Record) bool {
		v, _ := r.version() // a test checks the settings of all runs
		return !v.made(record) && !onCrops(r, record)
	}},
	{"‡", "on crops", "Trained on crops of 32 nodes and tested on whole graphs, where the paper trains on whole graphs.", onCrops},
}

// onCrops reports a record of the paper's method that was trained on crops. It is stale too, for that reason.
func onCrops(r run, record *Record) bool {
	crop, _ := record.Settings["crop"].(float64)
	return crop > 0 && record.Settings["whole"] == true && r.data != kRegular // whose graphs fit in a crop
}

// caveatsOf returns the marks and the words for an arm's records, each ready to follow a text.
func (r *Results) caveatsOf(a arm) (marks, words string) {
	for _, c := range caveats {
		if slices.ContainsFunc(a.runs(r.profile), func(run run) bool {
			record := r.byPath[run.path()]
			return record != nil && c.applies(run, record)
		}) {
			marks, words = marks+" "+c.mark, words+" ("+c.words+")"
		}
	}
	return marks, words
}

// explained adds to a table's note what its marks mean.
func explained(t Table) Table {
	for _, c := range caveats {
		if strings.Contains(fmt.Sprint(t.Rows), c.mark) {
			t.Note = strings.TrimSpace(t.Note + " " + c.mark + " " + c.note)
		}
	}
	return t
}
