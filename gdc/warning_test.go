package gdc

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/graphnb/graphnb/graphs"
	. "github.com/graphnb/graphnb/internal/modeltest"
	"github.com/graphnb/graphnb/learn"
)

// warningsOf returns all that a call warns of, as one text.
func warningsOf(call func(learn.Option)) (all string) {
	call(learn.OnWarning(func(message string) { all += message + "\n" }))
	return all
}

func TestIdleSettingsGetAWarning(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel() // the warnings come first
	data := Data(1, 6, false)
	for settings, want := range map[string]string{
		"objective=sum degrees=16": "the setting degrees has no effect unless objective=clf\n",
		"objective=sum degrees=32": "the setting degrees has no effect unless objective=clf\n", // the default, but asked for
		"objective=sum":            "",
		"degrees=16":               "",
		"preset=paper":             "",

		"preset=equivariant objective=sum":         "",
		"preset=equivariant objective=sum bound=3": "the setting bound has no effect unless objective=clf\n",
	} {
		m := Must(learn.New(kind, strings.Fields(settings)...))
		if got := warningsOf(func(o learn.Option) { _ = m.Fit(ctx, data, data, o) }); got != want {
			t.Errorf("%s: %q, want %q", settings, got, want)
		}
	}
	c := DefaultConfig()
	c.Objective, c.Degrees = Sum, 16
	if got := warningsOf(func(o learn.Option) { _ = New(c).Fit(ctx, data, data, o) }); !strings.Contains(got, "degrees") {
		t.Errorf("a changed field gave %q", got)
	}
}

func TestCallsThatCannotMeanMuchGetAWarning(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	model, f := ReadFixture("testdata/v1-prior")
	m := *model.(*Model)
	m.config.Objective = Clf
	classes := m.Classes()
	for want, call := range map[string]func(learn.Option){
		"objective=sum":             func(o learn.Option) { _, _ = m.Explain(ctx, f.Data, classes[0], classes[1], o) },
		"feature prior is not used": func(o learn.Option) { _, _ = Must(m.With("inference=exact")).Predict(ctx, f.Data, o) },
		"ode_steps has no effect":   func(o learn.Option) { _, _ = Must(m.With("ode_steps=3")).Predict(ctx, f.Data, o) },
	} {
		if got := warningsOf(call); !strings.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
}

func TestAStepThatWouldFillTheMemoryIsRefused(t *testing.T) {
	data := &graphs.Dataset{}
	for i := range 20 {
		data.Graphs = append(data.Graphs, &graphs.Graph{Nodes: 1024, Label: fmt.Sprint(i % 10)})
	}
	err := New(Must(DefaultConfig().Set("crop=0"))).Fit(t.Context(), data, data)
	if WantError(t, err, "graph 1 ", "limit", "crop=32"); !errors.Is(err, learn.ErrTooLarge) {
		t.Error(err)
	}
}
