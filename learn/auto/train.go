package auto

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"syscall"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/classical"
	"github.com/graphnb/graphnb/internal/estimator"
	"github.com/graphnb/graphnb/internal/settings"
	"github.com/graphnb/graphnb/learn"
)

// train fits the members one after another. Each keeps its own work in the job's folder.
func train(ctx context.Context, c config, l learnt, job estimator.Job) (learnt, error) {
	classical.WarnIfIdle(job, "tune_threshold", c.TuneThreshold)
	l.FitScalings(job.Train, job.Warn)
	var (
		outputs [][][]float64 // on the validation graphs, of each member that could be trained
		pulls   []float64     // likewise
		refusal error
	)
	for _, name := range settings.Models(c.Members) {
		member, validated, err := trainMember(ctx, name, job)
		switch {
		case err == nil:
			outputs, pulls = append(outputs, validated), append(pulls, pull(name, l.Task))
		case ctx.Err() != nil || isOfTheMachine(err):
			return l, err
		default:
			member = Member{Name: name, Dropped: err.Error()}
			refusal = fmt.Errorf("none of auto's members can take the data; %s: %w", name, err)
			job.Warn(fmt.Sprintf("auto drops %s: %v", name, err))
		}
		l.Members = append(l.Members, member)
	}
	if len(outputs) == 0 {
		return l, refusal
	}

	weights := chooseWeights(l.errors(job.Valid, outputs), len(job.Valid.Graphs), pulls)
	if c.TuneThreshold && l.Task == graphs.Classification {
		l.TuneThreshold(job, blend(outputs, weights))
	}
	for i := range l.Members {
		if member := &l.Members[i]; member.Model != nil {
			if member.Weight, weights = weights[0], weights[1:]; member.Weight == 0 {
				member.Model = nil
				member.Dropped = "it does not improve the blend on the validation graphs"
			}
		}
	}
	return l, nil
}

// trainMember also returns the member's outputs on the validation graphs.
func trainMember(ctx context.Context, name string, job estimator.Job) (member Member, outputs [][]float64, err error) {
	member.Name = name
	if member.Model, err = newMember(name); err != nil {
		return member, nil, err
	}
	options := memberOptions(name, job.Options)
	if err := member.Model.Fit(ctx, job.Train, job.Valid, append(options, learn.In(job.Dir))...); err != nil {
		return member, nil, err
	}
	predictions, err := member.Model.Predict(ctx, job.Valid, options...)
	for _, p := range predictions {
		outputs = append(outputs, outputsOf(p))
	}
	return member, outputs, err
}

// isOfTheMachine tells a fault such as a full disk from a member's refusal of the data.
func isOfTheMachine(err error) bool {
	_, ofPath := errors.AsType[*fs.PathError](err)
	_, ofSystem := errors.AsType[syscall.Errno](err)
	return ofPath || ofSystem || errors.Is(err, estimator.ErrDamagedWork)
}

// errors returns each member's errors on all graphs and outputs. Their squares add up to the Brier score, or to the squared error in standard units.
func (l learnt) errors(data *graphs.Dataset, outputs [][][]float64) [][]float64 {
	lists := make([][]float64, len(outputs))
	classes := l.ClassNumbers(data)
	for m := range outputs {
		for i, g := range data.Graphs {
			residuals := slices.Clone(outputs[m][i])
			if l.Task == graphs.Classification {
				residuals[classes[i]]--
			}
			for t, truth := range g.Target[:min(len(g.Target), len(l.Targets))] {
				if residuals[t] = l.Standard(t, residuals[t]) - l.Standard(t, truth); math.IsNaN(truth) {
					residuals[t] = 0
				}
			}
			lists[m] = append(lists[m], residuals...)
		}
	}
	return lists
}
