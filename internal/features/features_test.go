package features

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/graphnb/graphnb/graphs"
)

func nodes(columns graphs.Columns, f graphs.Features) *graphs.Dataset {
	return &graphs.Dataset{NodeColumns: columns, Graphs: []*graphs.Graph{{Nodes: len(f.Labels[0]), NodeFeatures: f}}}
}

func TestEncodeAndDecode(t *testing.T) {
	training := graphs.Features{Labels: [][]string{{"O", "C"}}, Attributes: [][]float64{{2, 4}, {7, 7}}}
	e := FitNodes(nodes(graphs.Columns{Labels: []string{"atom"}, Attributes: []string{"mass", "constant"}}, training))
	if got := e.Decode([]float32{0.1, 0.8, -1, 0, 0.9, -1, 1, 0}, 2); !reflect.DeepEqual(got, training) {
		t.Errorf("decoded %v", got)
	}

	// Columns in another order, a new label, and an outlier.
	data := nodes(graphs.Columns{Labels: []string{"atom"}, Attributes: []string{"constant", "mass"}},
		graphs.Features{Labels: [][]string{{"O", "N", "S"}}, Attributes: [][]float64{{7, 8, 7}, {3, 5, 1e300}}})
	var warnings []string
	bound, err := e.Bind(data, func(message string) { warnings = append(warnings, message) })
	if err != nil || len(warnings) != 1 || !strings.Contains(warnings[0], `"N"`) {
		t.Fatalf("%v, warnings %q", err, warnings)
	}
	if got := bound.Encode(data.Graphs[0], -1); !slices.Equal(got, []float32{-1, 1, 0, 0, -1, -1, 2, 1, -1, -1, largest, 0}) {
		t.Errorf("codes %v", got)
	}

	for name, attributes := range map[string][]string{"mass": {"constant"}, "charge": {"constant", "mass", "charge"}} {
		data.NodeColumns.Attributes = attributes
		if _, err := e.Bind(data, nil); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%v does not name %s", err, name)
		}
	}
}

func TestOnlyTheCommonestLabelsAreKept(t *testing.T) {
	labels := []string{"zebra", "zebra"}
	for i := range 2 * MaxCategories {
		labels = append(labels, strconv.Itoa(i))
	}
	e := FitNodes(nodes(graphs.Columns{Labels: []string{"id"}}, graphs.Features{Labels: [][]string{labels}}))
	if e.Width() != MaxCategories || !slices.Contains(e.Labels[0].Values, "zebra") || e.Check() != nil {
		t.Errorf("width %d", e.Width())
	}
}

func TestHugeAttributesScale(t *testing.T) {
	if s := FitScaling("x", []float64{-1e300, 1e300}); s.Mean != 0 || s.Std != 1e300 {
		t.Errorf("%+v", s)
	}
}
