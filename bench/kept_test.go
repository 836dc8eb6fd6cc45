package bench

import (
	"slices"
	"testing"

	"github.com/graphnb/graphnb/gdc"
	. "github.com/graphnb/graphnb/internal/modeltest"
)

func TestKeptModelsAreThoseOfTheirRecords(t *testing.T) {
	results := Must(Recorded())
	for _, objective := range objectives {
		model, record := Must(results.Model(gdc.Objective(objective))), results.records(permuted(objective))[0]
		if got := model.Config().Objective; string(got) != objective || !slices.Equal(model.Curve(), record.Curve) {
			t.Errorf("the model for %s was trained by %s, or in another run than its record", objective, got)
		}
	}
	_, err := results.Model("other")
	WantError(t, err, "no model is kept", "other")
}
