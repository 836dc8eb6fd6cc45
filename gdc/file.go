package gdc

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/graphnb/graphnb/internal/archive"
	"github.com/graphnb/graphnb/learn"
)

const kind = "gdc"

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
	if m.learnt.weights == nil {
		return errUntrained
	}
	return archive.Write(path, kind, content{m.config, m.learnt}, map[string][]float32{"weights": m.learnt.weights, "given": m.learnt.given})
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
	if m.learnt.given, err = file.Array("given", m.templateNodes(len(m.learnt.Classes), 0)*m.architecture().given); err != nil {
		return nil, err
	}
	return m, nil
}

// checkLoaded holds a file to all that the rest of the package takes for granted.
func (m *Model) checkLoaded() error {
	l := m.learnt
	if err := cmp.Or(m.config.check(), l.Nodes.Check()); err != nil {
		return err
	}
	classes := len(l.Classes)
	if classes < 2 || len(l.Counts) != classes || slices.Min(l.Counts) < 0 || len(l.Templates) != classes {
		return errors.New("its classes and their counts do not match")
	}
	if l.Nodes.Edges || m.config.Features == FeaturesNone && l.Nodes.Width() > 0 {
		return errors.New("its features do not match its settings")
	}
	for _, c := range l.Calibration {
		if !(c.Temperature > 0) || len(c.LogPrior) != classes {
			return errors.New("its calibration does not match its classes")
		}
	}
	if err := l.Prior.check(l.Nodes.Width(), classes); err != nil {
		return err
	}
	for _, n := range slices.Concat(l.Templates...) {
		if n < 0 || n > slices.Max(m.config.Buckets) {
			return fmt.Errorf("it lists a training graph of %d nodes", n)
		}
	}
	layout, err := m.architecture().layout()
	if err == nil && !layout.Equal(l.Layout) {
		err = errors.New("its weights do not match its settings")
	}
	return err
}

// fingerprint identifies the weights that a fine-tuning starts from. It is "" for a nil model.
func (m *Model) fingerprint() string {
	if m == nil {
		return ""
	}
	h := sha256.New()
	_ = binary.Write(h, binary.LittleEndian, m.learnt.weights) // a hash never fails
	return fmt.Sprintf("%x", h.Sum(nil))
}
