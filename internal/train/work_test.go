package train

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/learn"
)

// toyJob trains the toy task, and counts the steps that it takes.
func toyJob(t *testing.T, steps *int) Job {
	device, task, c := toy(t)
	count := learn.Resolve(learn.OnProgress(func(p learn.Progress) {
		if p.Done < p.Total {
			*steps++
		}
	}))
	return Job{
		Kind: "toy", Train: new(graphs.Dataset), Valid: new(graphs.Dataset),
		Fit: func(checkpoint string) error {
			_, err := Run(t.Context(), device, task, c, checkpoint, count)
			return err
		},
		Save: func(path string) error { return os.WriteFile(path, nil, 0o644) },
		Load: func(string) ([]learn.Point, error) { return nil, nil },
	}
}

func TestNoStepIsLostIfTheModelCannotBeSaved(t *testing.T) {
	steps, o := 0, learn.Resolve(learn.In(t.TempDir()))
	job, failing, full := toyJob(t, &steps), toyJob(t, &steps), errors.New("the disk is full")
	failing.Save = func(string) error { return full }
	if first, second := failing.Do(t.Context(), o), job.Do(t.Context(), o); first != full || second != nil || steps != 40 {
		t.Errorf("%v, then %v, after %d steps for 40", first, second, steps)
	}
}

func TestLoadingTidiesUpAfterAProcessThatDiedAtTheEnd(t *testing.T) {
	steps, dir := 0, t.TempDir()
	job, dying := toyJob(t, &steps), toyJob(t, &steps)
	dying.Save = func(path string) error { return errors.Join(job.Save(path), errors.New("killed")) }
	_ = dying.Do(t.Context(), learn.Resolve(learn.In(dir)))
	before, _ := os.ReadDir(dir)
	err := job.Do(t.Context(), learn.Resolve(learn.In(dir)))
	if after, _ := os.ReadDir(dir); err != nil || len(before) != 3 || len(after) != 1 || filepath.Ext(after[0].Name()) != ".model" {
		t.Errorf("%v became %v: %v", before, after, err)
	}
}

func TestAnUnwritableCheckpointShowsBeforeTheFirstStep(t *testing.T) {
	steps, path := 0, filepath.Join(t.TempDir(), "missing", "checkpoint")
	if err := toyJob(t, &steps).Fit(path); err == nil || !strings.Contains(err.Error(), path) || steps != 0 {
		t.Errorf("%v after %d steps", err, steps)
	}
}
