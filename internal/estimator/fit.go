package estimator

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/archive"
	"github.com/graphnb/graphnb/internal/digest"
	"github.com/graphnb/graphnb/internal/home"
	"github.com/graphnb/graphnb/internal/settings"
	"github.com/graphnb/graphnb/internal/warning"
	"github.com/graphnb/graphnb/learn"
)

// Job is one call of Fit.
type Job struct {
	Train, Valid *graphs.Dataset // checked
	Checkpoint   string          // a file for unfinished work, which the same job finds again; or "" without a work folder
	learn.Options
}

// Fit trains a model, and replaces learnt unless there is an error. Given a work folder it loads a
// finished result instead, or resumes, and waits while another process does the same job there.
func (k *Kind[C, L]) Fit(ctx context.Context, config C, learnt *L, train, valid *graphs.Dataset, options ...learn.Option) error {
	if err := cmp.Or(k.check(config), checkData(train, valid)); err != nil {
		return err
	}
	job := Job{Train: train, Valid: valid, Options: learn.Resolve(options...)}
	job.Warn = warning.Once(job.Warn)
	k.idle(config, learn.InputsOf(train)).Warn(slices.Concat((*learnt).facts().Asked, settings.Changes(k.Defaults, config)), job.Warn)
	fit := k.train
	if job.Dir != "" {
		fit = k.trainOrLoad
	}
	fitted, err := fit(ctx, config, job)
	if err == nil {
		*learnt = fitted
		factsOf(learnt).Inputs = learn.InputsOf(train) // loaded work may be of the same graphs, read in another way
	}
	return err
}

func (k *Kind[C, L]) train(ctx context.Context, config C, job Job) (L, error) {
	var learnt L
	*factsOf(&learnt) = FactsOf(job.Train)
	return k.Train(ctx, config, learnt, job)
}

// checkData reports data that no model can be fitted on.
func checkData(train, valid *graphs.Dataset) error {
	if err := cmp.Or(train.Check(), valid.Check()); err != nil {
		return err
	}
	if len(valid.Graphs) == 0 {
		return errors.New("there are no validation graphs: Dataset.HoldOut sets some aside")
	}
	if err := cmp.Or(train.CheckLabelled(), valid.CheckLabelled()); err != nil {
		return err
	}
	if train.Task != valid.Task || !slices.Equal(train.Targets, valid.Targets) {
		return errors.New("the training and validation graphs have different tasks or targets")
	}
	if train.Task != graphs.Classification {
		return nil
	}
	counts := train.ClassCounts()
	if len(counts) < 2 {
		return fmt.Errorf("the training graphs have only one class, %q: classification needs at least two", train.Graphs[0].Label)
	}
	for _, class := range valid.Classes() {
		if counts[class] == 0 {
			return fmt.Errorf("class %q occurs in the validation graphs but not in the training graphs", class)
		}
	}
	return nil
}

// workName names a job's files after all that decides its result.
func (k *Kind[C, L]) workName(config C, job Job) (string, error) {
	const scheme = 1 // changing it would orphan all earlier work
	var settings any = config
	if k.Identity != nil {
		settings = k.Identity(config, job)
	}
	identity := []any{scheme, settings, job.Seed, digest.Dataset(job.Train), digest.Dataset(job.Valid)}
	if k.Revision > 0 {
		identity = append(identity, k.Revision)
	}
	encoded, err := json.Marshal(identity)
	sum := sha256.Sum256(encoded)
	return fmt.Sprintf("%s-%x", k.Name, sum[:8]), err
}

func (k *Kind[C, L]) trainOrLoad(ctx context.Context, config C, job Job) (learnt L, err error) {
	name, err := k.workName(config, job)
	if err != nil {
		return learnt, err
	}
	base := filepath.Join(job.Dir, name)
	path := base + ".model"
	job.Checkpoint = base + ".checkpoint"
	finished := func() bool { // if the folder is at fault, taking the lock says so
		_, err := os.Stat(path)
		return err == nil
	}
	if !finished() { // loading needs no lock, so a read-only folder serves too
		unlock, err := lock(ctx, base, job.Warn)
		if err != nil {
			return learnt, fmt.Errorf("work folder %s: %w", job.Dir, err)
		}
		defer unlock()
	}

	if finished() {
		if _, learnt, err = k.Load(path); err != nil {
			return learnt, fmt.Errorf("%w; %w", err, ErrDamagedWork)
		}
		job.Progress(learn.Progress{Stage: "training", Done: 1, Total: 1, Curve: learnt.facts().Curve, Ended: "the finished model was found in the work folder"})
	} else {
		archive.RemoveLeftovers(job.Checkpoint, 0) // under the lock, their writers are dead
		archive.RemoveLeftovers(path, 0)
		if learnt, err = k.train(ctx, config, job); err != nil {
			return learnt, err
		}
		if err := k.Save(path, config, learnt); err != nil {
			return learnt, err
		}
	}
	// Now that the model is there, whoever takes the lock finds it, so the lock's file can go too.
	_, _ = os.Remove(job.Checkpoint), os.Remove(base+".lock")
	return learnt, nil
}

// lock is [home.Lock], with a warning if the wait is long enough to look like a hang.
func lock(ctx context.Context, base string, warn func(string)) (unlock func(), err error) {
	briefly, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if unlock, err = home.Lock(briefly, base); !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
		return unlock, err
	}
	warn("waiting for another process that is training the same model in " + filepath.Dir(base))
	return home.Lock(ctx, base)
}

// ErrDamagedWork marks a finished model in a work folder that cannot be loaded.
var ErrDamagedWork = errors.New("delete it to train again")
