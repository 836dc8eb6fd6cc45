package features

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/graphnb/graphnb/graphs"
)

// Bound is an encoder matched to the columns of one data set.
type Bound struct {
	Encoder
	labels, attributes []int // the data set's column for each of the encoder's
}

// Bind matches columns by name, in any order. It warns of each column with unknown labels or with outliers.
func (e Encoder) Bind(data *graphs.Dataset, warn func(string)) (Bound, error) {
	return e.bind(data, false, warn)
}

// BindAmong is [Encoder.Bind] for data that may have further columns, which it ignores.
func (e Encoder) BindAmong(data *graphs.Dataset, warn func(string)) (Bound, error) {
	return e.bind(data, true, warn)
}

func (e Encoder) bind(data *graphs.Dataset, spare bool, warn func(string)) (b Bound, err error) {
	kind, have := e.columns(data)
	want := e.Columns()
	b.Encoder = e
	if b.labels, err = match(kind+" label", want.Labels, have.Labels, func(string) bool { return spare }); err != nil {
		return b, err
	}
	if b.attributes, err = match(kind+" attribute", want.Attributes, have.Attributes, func(name string) bool { return spare || e.isPosition(name) }); err != nil {
		return b, err
	}
	b.warnOfUnknown(data, warn)
	b.warnOfOutliers(data, warn)
	return b, nil
}

func (b Bound) warnOfUnknown(data *graphs.Dataset, warn func(string)) {
	const many = 8
	kind, _ := b.columns(data)
	for i, v := range b.Labels {
		unknown, example := map[string]bool{}, ""
		for _, g := range data.Graphs {
			for _, label := range b.of(g).Labels[b.labels[i]] {
				if _, known := slices.BinarySearch(v.Values, label); !known {
					unknown[label], example = true, cmp.Or(example, label)
				}
			}
		}
		switch {
		case len(unknown) >= many:
			warn(fmt.Sprintf("the %s column %q has many labels that count as unknown, since the model knows only the %d commonest in training. If it is an id, leave it out with --ignore %q",
				kind, v.Column, MaxCategories, v.Column))
		case len(unknown) > 0:
			warn(fmt.Sprintf("the %s column %q has labels that training never saw, such as %q: they count as unknown", kind, v.Column, example))
		}
	}
}

func (b Bound) warnOfOutliers(data *graphs.Dataset, warn func(string)) {
	kind, _ := b.columns(data)
	for i, s := range b.Attributes {
		s.WarnOfOutliers(kind+" attribute", data, func(g *graphs.Graph) []float64 { return b.of(g).Attributes[b.attributes[i]] }, warn)
	}
}

// match refuses any column that is not wanted, unless it is spare.
func match(kind string, want, have []string, spare func(column string) bool) ([]int, error) {
	places := make([]int, len(want))
	for i, name := range want {
		if places[i] = slices.Index(have, name); places[i] < 0 {
			return nil, fmt.Errorf("the data lacks the %s column %q, which the model was trained with", kind, name)
		}
	}
	for _, name := range have {
		if !slices.Contains(want, name) && !spare(name) {
			return nil, fmt.Errorf("the data has a %s column %q, which the model was not trained with", kind, name)
		}
	}
	return places, nil
}

// Coded is the features of one graph's nodes or edges, with each label looked up.
type Coded struct {
	bound  *Bound
	rows   int
	places []int32 // [label column][row]: where the code is 1, or -1 for an unknown label
	graphs.Features
}

// Code looks up the labels of g, which is most of the work of encoding it.
func (b *Bound) Code(g *graphs.Graph) Coded {
	c := Coded{bound: b, rows: g.Nodes, Features: b.of(g)}
	if b.Edges {
		c.rows = len(g.Edges)
	} else if b.Whole {
		c.rows = 1
	}
	first := 0
	for i := 0; i < len(b.Labels) && c.rows > 0; i++ {
		for _, label := range c.Labels[b.labels[i]] {
			place, known := slices.BinarySearch(b.Labels[i].Values, label)
			if place += first; !known {
				place = -1
			}
			c.places = append(c.places, int32(place))
		}
		first += len(b.Labels[i].Values)
	}
	return c
}

// Write sets the ones and the attributes of each row's code. The codes start a stride apart.
func (c Coded) Write(codes []float32, stride int) {
	if c.rows == 0 {
		return
	}
	for column := range slices.Chunk(c.places, c.rows) {
		for row, place := range column {
			if place >= 0 {
				codes[row*stride+int(place)] = 1
			}
		}
	}
	b := c.bound
	first := b.Width() - b.Padding - len(b.Attributes)
	for i, s := range b.Attributes {
		for row, value := range c.Attributes[b.attributes[i]] {
			codes[row*stride+first+i] = s.Standardise(value)
		}
	}
}

// KnownLabels returns the label columns in the encoder's order, with "" for each unknown label.
func (c Coded) KnownLabels() (known graphs.Features) {
	for i := 0; c.rows > 0 && i < len(c.bound.Labels); i++ {
		column := slices.Clone(c.Labels[c.bound.labels[i]])
		for row, place := range c.places[i*c.rows:][:c.rows] {
			if place < 0 {
				column[row] = ""
			}
		}
		known.Labels = append(known.Labels, column)
	}
	return known
}

// Encode returns the codes of g's nodes or edges, as [row][Width] in one slice.
// Each label column's code is 1 at the label and off elsewhere.
func (b Bound) Encode(g *graphs.Graph, off float32) []float32 {
	c := b.Code(g)
	if c.rows*b.Width() == 0 {
		return nil
	}
	codes := slices.Repeat([]float32{off}, c.rows*b.Width())
	c.Write(codes, b.Width())
	return codes
}
