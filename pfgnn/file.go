package pfgnn

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/graphnb/graphnb/internal/archive"
	"github.com/graphnb/graphnb/internal/backbone"
	"github.com/graphnb/graphnb/internal/features"
	"github.com/graphnb/graphnb/learn"
)

const kind = "pfgnn"

func init() {
	learn.Register(learn.Kind{
		Name: kind,
		New: func(settings ...string) (learn.Model, error) {
			config, err := DefaultConfig().Set(settings...)
			return asLearn(New(config), err)
		},
		Load: func(path string) (learn.Model, error) { return asLearn(Load(path)) },
	})
}

// content is the JSON in a model file.
type content struct {
	Config Config `json:"config"`
	learnt
}

// Save implements [learn.Model].
func (m *Model) Save(path string) error {
	if m.learnt.Outputs() == 0 {
		return errUntrained
	}
	return archive.Write(path, kind, content{m.config, m.learnt}, map[string][]float32{"weights": m.learnt.weights})
}

// Load opens a file written by [Model.Save].
func Load(path string) (*Model, error) {
	file, err := archive.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var c content
	if err := file.Decode(kind, &c); err != nil {
		return nil, err
	}
	m := &Model{c.Config, c.learnt}
	if err := m.checkLoaded(); err != nil {
		return nil, file.Damaged(err)
	}
	if m.learnt.weights, err = file.Array("weights", m.learnt.Layout.Size()); err != nil {
		return nil, err
	}
	return m, nil
}

// checkLoaded holds a file to all that the rest of the package takes for granted.
func (m *Model) checkLoaded() error {
	l := m.learnt
	if err := cmp.Or(m.config.check(), l.Nodes.Check(), l.Edges.Check(), l.Goal.Check(), features.Encoder{Attributes: l.Embedding}.Check()); err != nil {
		return err
	}
	if l.Nodes.Edges || !l.Edges.Edges || backbone.Named(m.config.Backbone).IgnoresEdges && l.Edges.Width() > 0 || !(l.MeanNodes >= 1) {
		return errors.New("its features do not match its settings")
	}
	if err := l.Space.check(); err != nil && m.config.Shells > 0 {
		return err
	}
	if size := len(l.Embedding); size != 0 && size != (1+m.config.Depth)*m.config.Width {
		return errors.New("its embedding's scaling does not match its settings")
	}
	for _, s := range l.Shapes {
		if s.Nodes < 2 || s.Arcs < 0 || max(s.Nodes, s.Arcs) > mostStates || s.Arcs == 0 && (m.needsArcs() || s.Nodes > backbone.LargestMatrix) ||
			m.config.Shells > 0 && s.Nodes > mostPlaced {
			return fmt.Errorf("it pads graphs to %d nodes and %d arcs", s.Nodes, s.Arcs)
		}
	}
	layout, err := m.layout()
	if err == nil && !layout.Equal(l.Layout) {
		err = errors.New("its weights do not match its settings")
	}
	return err
}
