package train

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
	"github.com/graphnb/graphnb/learn"
)

// Trained is what a [Job] needs of its result.
type Trained interface {
	Save(path string) error
	Curve() []learn.Point
}

// Job is one call of a model's Fit.
type Job[M Trained] struct {
	Kind         string
	Settings     any // all that decides the result apart from the seed and the data, as JSON
	Train, Valid *graphs.Dataset

	Fit  func(checkpoint string) (M, error) // trains, passing checkpoint on to [Run]
	Load func(path string) (M, error)
}

// CheckData reports data that no model can be fitted on.
func CheckData(train, valid *graphs.Dataset) error {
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

// Do runs the job. Given a folder it loads a finished result instead, or resumes
// from a checkpoint, and waits while another process does the same job there.
func (j Job[M]) Do(ctx context.Context, o learn.Options) (model M, err error) {
	if o.Dir == "" {
		return j.Fit("")
	}
	identity, err := json.Marshal([]any{archive.Version, j.Settings, o.Seed, digest.Dataset(j.Train), digest.Dataset(j.Valid)})
	if err != nil {
		return model, err
	}
	sum := sha256.Sum256(identity)
	base := filepath.Join(o.Dir, fmt.Sprintf("%s-%x", j.Kind, sum[:8]))
	path, checkpoint := base+".model", base+".checkpoint"
	finished := func() bool { // if the folder is at fault, taking the lock says so
		_, err := os.Stat(path)
		return err == nil
	}
	if !finished() { // loading needs no lock, so a read-only folder serves too
		unlock, err := lock(ctx, base, o.Warn)
		if err != nil {
			return model, fmt.Errorf("work folder %s: %w", o.Dir, err)
		}
		defer unlock()
	}

	if finished() {
		if model, err = j.Load(path); err != nil {
			return model, fmt.Errorf("%w; delete it to train again", err)
		}
		o.Progress(learn.Progress{Stage: "training", Done: 1, Total: 1, Curve: model.Curve()})
	} else {
		archive.RemoveLeftovers(checkpoint, 0) // under the lock, their writers are dead
		archive.RemoveLeftovers(path, 0)
		if model, err = j.Fit(checkpoint); err != nil {
			return model, err
		}
		if err := model.Save(path); err != nil {
			return model, err
		}
	}
	// Now that the model is there, whoever takes the lock finds it, so the lock's file can go too.
	_, _ = os.Remove(checkpoint), os.Remove(base+".lock")
	return model, nil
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
