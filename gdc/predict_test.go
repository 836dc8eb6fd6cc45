package gdc

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/graphs/synth"
	. "github.com/graphnb/graphnb/internal/modeltest"
	"github.com/graphnb/graphnb/internal/rng"
)

func TestSweepEqualsPredictAtEachNumberOfOrders(t *testing.T) {
	data, orders := Data(3, 6, true), []int{12, 1, 5}
	for _, combine := range []string{"combine=mean", "combine=vote"} {
		m := Must(trained().With(combine))
		for i, got := range Must(m.Sweep(t.Context(), data, orders)) {
			if want := Must(Must(m.With("settle=0", fmt.Sprint("orders=", orders[i]))).Predict(t.Context(), data)); !reflect.DeepEqual(got, want) {
				t.Errorf("%s at %d orders: %v, want %v", combine, orders[i], got, want)
			}
		}
	}
	_, err := trained().Sweep(t.Context(), data, []int{3, 0})
	WantError(t, err, "from 1")
}

func TestOnlyLargerGraphsAreCroppedInPrediction(t *testing.T) {
	data := &graphs.Dataset{}
	for i, nodes := range []int{8, 20} {
		g := Must(synth.ErdosRenyi(rng.New(0, "test"), nodes, 0.3))
		g.Label = fmt.Sprint(i)
		data.Graphs = append(data.Graphs, g)
	}
	predict := func(settings ...string) [2][]float64 {
		p := Must(untrained(data, settings...).Predict(t.Context(), data))
		return [2][]float64{p[0].Probabilities, p[1].Probabilities}
	}
	never, cropped, whole := predict("crop=0"), predict("crop=8"), predict("crop=8", "whole=true")
	if !reflect.DeepEqual(whole, never) || !reflect.DeepEqual(cropped[0], never[0]) || reflect.DeepEqual(cropped[1], never[1]) {
		t.Errorf("without crops %v, with %v, and whole %v", never, cropped, whole)
	}
}
