package show

import (
	"image"
	"image/color"
	"reflect"
	"strings"
	"testing"

	"github.com/graphnb/graphnb/learn"
)

func TestConfusionCountsUnseenClassesAndDeclinedGraphs(t *testing.T) {
	got, err := countConfusion(labelled("a", "a", "a", "b", "new", ""),
		[]learn.Prediction{{Label: "a"}, {Label: "b"}, {Label: "b"}, {}, {Label: "a"}, {Label: "a"}}, classes)
	want := &confusion{[]string{"a", "b", "new"}, []string{"a", "b", ""}, [][]int{{1, 2, 0}, {0, 0, 1}, {1, 0, 0}}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%v, %v; want %v", got, err, want)
	}
}

// Every graph is taken for b, so the right column holds all of each row, however few.
func TestConfusionShadesSharesOfTheTrueClass(t *testing.T) {
	p := record(t)
	Confusion(labelled("a", "a", "a", "b"), []learn.Prediction{{Label: "b"}, {Label: "b"}, {Label: "b"}, {Label: "b"}}, classes)
	picture := decode(t, p.png(0))
	for back, want := range map[image.Point]color.NRGBA{{0, 0}: darkest, {0, 1}: darkest, {1, 0}: paper, {1, 1}: paper} {
		at := picture.Rect.Max.Sub(image.Pt(margin+5+72*back.X, margin+5+44*back.Y).Mul(density))
		if got := color.NRGBAModel.Convert(picture.At(at.X, at.Y)); got != want {
			t.Errorf("the cell %v from the bottom right is %v, want %v", back, got, want)
		}
	}
}

// By falling probability of b the graphs are b, then b and a tied, then a. So b wins 3.5 of 4 pairs.
func TestROCOfTwoClassesIsTheSeconds(t *testing.T) {
	var predictions []learn.Prediction
	for _, p := range []float64{0.5, 0.9, 0.1, 0.5, 0.7} {
		predictions = append(predictions, learn.Prediction{Probabilities: []float64{1 - p, p}})
	}
	data := labelled("a", "b", "a", "b", "")
	got, err := rocCurves(data, predictions, classes)
	if want := []Series{{Name: "b (AUC 0.875)", X: []float64{0, 0, 0.5, 1}, Y: []float64{0, 0.5, 1, 1}}}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%v, %v; want %v", got, err, want)
	}
	p := record(t)
	ROC(data, predictions, classes)
	if _, bounds := where(decode(t, p.png(0)), palette[0]); bounds.Dx() < 250*density || bounds.Dy() < 250*density {
		t.Errorf("the curve covers only %v", bounds)
	}
}

func TestROCLeavesOutClassesWithoutGraphs(t *testing.T) {
	got, err := rocCurves(labelled("a", "c"), []learn.Prediction{{Probabilities: []float64{0.6, 0.1, 0.3}}, {Probabilities: []float64{0.5, 0.3, 0.2}}}, []string{"a", "b", "c"})
	if err != nil || len(got) != 2 || got[0].Name != "a (AUC 1.000)" || got[1].Name != "c (AUC 0.000)" {
		t.Errorf("%v, %v", got, err)
	}
}

// The three graphs are empty and so isomorphic: at best two are right.
func TestAuditIsATableOfText(t *testing.T) {
	p := record(t)
	Audit(t.Context(), labelled("<b>", "<b>", "two  spaces"))
	for _, want := range []string{">Accuracy ceiling</td>", ">66.7%: 3 graphs", ">Classes</td>", ">&lt;b&gt;: 2 (66.7%), two  spaces: 1 (33.3%)</td>"} {
		if !strings.Contains(p.html(0), want) {
			t.Errorf("%s lacks %s", p.html(0), want)
		}
	}
}
