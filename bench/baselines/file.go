package baselines

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/graphnb/graphnb/internal/archive"
	"github.com/graphnb/graphnb/internal/backbone"
)

// content is the JSON in a model file, whose kind is the architecture's name.
type content struct {
	Config config `json:"config"`
	learnt
}

// Save implements [learn.Model].
func (m *model) Save(path string) error {
	if m.learnt.Outputs() == 0 {
		return errUntrained
	}
	return archive.Write(path, m.arch.name, content{m.config, m.learnt}, map[string][]float32{"weights": m.learnt.weights})
}

func (a *architecture) load(path string) (*model, error) {
	file, err := archive.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var c content
	if err := file.Decode(a.name, &c); err != nil {
		return nil, err
	}
	m := &model{a, c.Config, c.learnt}
	if err := m.checkLoaded(); err != nil {
		return nil, file.Damaged(err)
	}
	m.learnt.weights, err = file.Array("weights", m.learnt.Layout.Size())
	return m, err
}

// checkLoaded holds a file to all that the rest of the package takes for granted.
func (m *model) checkLoaded() error {
	l := m.learnt
	if err := cmp.Or(m.arch.check(m.config), l.Goal.Check(), l.Nodes.Check(), l.Edges.Check()); err != nil {
		return err
	}
	if l.Nodes.Edges || !l.Edges.Edges || !m.arch.usesEdges && l.Edges.Width() > 0 || !(l.MeanNodes >= 1) || l.LaidOut < 0 || l.LaidOut > mostLaidOut {
		return errors.New("its features do not match its settings")
	}
	for _, s := range l.Shapes {
		if s.Nodes < 2 || s.Arcs < 0 || s.Arcs%2 != 0 || max(s.Nodes, s.Arcs) > mostStates || m.checkSize(s.Nodes, s) != nil ||
			s.Arcs == 0 && (m.needsArcs() || s.Nodes > backbone.LargestMatrix) {
			return fmt.Errorf("it pads graphs to %d nodes and %d arcs", s.Nodes, s.Arcs)
		}
	}
	layout, err := m.layout()
	if err == nil && !layout.Equal(l.Layout) {
		err = errors.New("its weights do not match its settings")
	}
	return err
}
