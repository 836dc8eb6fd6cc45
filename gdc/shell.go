package gdc

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/graphnb/graphnb/internal/archive"
	"github.com/graphnb/graphnb/internal/estimator"
	"github.com/graphnb/graphnb/internal/features"
	"github.com/graphnb/graphnb/learn"
)

const kind = "gdc"

// shellFrom returns the kind whose training begins with start: a trained model's findings, or none.
func shellFrom(start learnt) *estimator.Kind[Config, learnt] {
	return &estimator.Kind[Config, learnt]{
		Name: kind, Defaults: DefaultConfig(), Set: Config.Set, Check: Config.check, Idle: Config.idle,
		Identity: func(c Config, job estimator.Job) any {
			c.Inference = Inference{} // so that models which differ in prediction alone share their training
			identity := []any{start.apply(c), start.fingerprint()}
			if features.HasOutliers(job.Train, job.Valid) { // work of format 1 scaled them like other values
				identity = append(identity, "outliers")
			}
			return identity
		},
		Train: func(ctx context.Context, c Config, l learnt, job estimator.Job) (learnt, error) {
			m := &Model{c, l}
			err := m.train(ctx, start, job)
			return m.learnt, err
		},
		Arrays: learnt.arrays, Restore: restore,
	}
}

var shell = shellFrom(learnt{})

func init() {
	shell.Register(func(m estimator.Model[Config, learnt]) learn.Model { return &Model{m.Config, m.Learnt} })
}

// Save implements [learn.Model].
func (m *Model) Save(path string) error { return shell.Save(path, m.config, m.learnt) }

// Load opens a file written by [Model.Save].
func Load(path string) (*Model, error) {
	config, learnt, err := shell.Load(path)
	if err != nil {
		return nil, err
	}
	return &Model{config, learnt}, nil
}

func (l learnt) arrays() (archive.Arrays, error) {
	arrays := archive.Arrays{"weights": l.Weights, "given": l.given}
	if l.Prior != nil {
		arrays["feature_prior"] = l.Prior.Weights
	}
	return arrays, nil
}

func restore(c Config, l learnt, file *archive.File) (_ learnt, err error) {
	if reflect.ValueOf(l.Inputs).IsZero() { // format 1
		l.Inputs.NodeColumns = l.Nodes.Columns()
	}
	if l.Prior != nil && l.Prior.Weights == nil { // format 1 has them in its JSON
		if l.Prior.Weights, err = archive.Array[float64](file, "feature_prior", archive.AnyLength); err != nil {
			return l, err
		}
	}
	m := &Model{c, l}
	if err = m.checkLoaded(); err != nil {
		return l, err
	}
	l.given, err = archive.Array[float32](file, "given", m.templateNodes(len(l.Classes), 0)*m.architecture().given)
	err = cmp.Or(l.Restore(file, m.layout), err)
	return l, err
}

// checkLoaded holds a file to all that the rest of the package takes for granted.
func (m *Model) checkLoaded() error {
	l, classes := m.learnt, len(m.learnt.Classes)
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
	for _, n := range slices.Concat(l.Templates...) {
		if n < 0 || n > slices.Max(m.config.Buckets) {
			return fmt.Errorf("it lists a training graph of %d nodes", n)
		}
	}
	return cmp.Or(l.Nodes.Check(), m.checkShares(), l.Prior.check(l.Nodes.Width(), classes))
}

// fingerprint identifies the weights that a fine-tuning starts from. It is "" if there are none.
func (l learnt) fingerprint() string {
	if l.Weights == nil {
		return ""
	}
	h := sha256.New()
	_ = binary.Write(h, binary.LittleEndian, l.Weights) // a hash never fails
	return fmt.Sprintf("%x", h.Sum(nil))
}
