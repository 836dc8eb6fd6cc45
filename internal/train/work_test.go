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

// saver is a trained model that only saves itself.
type saver func(path string) error

func (s saver) Save(path string) error { return s(path) }
func (saver) Curve() []learn.Point     { return nil }

func saveEmpty(path string) error { return os.WriteFile(path, nil, 0o644) }

// toyJob trains the toy task, and counts the steps that it takes.
func toyJob(t *testing.T, steps *int, save saver) Job[saver] {
	device, task, c := toy(t)
	count := learn.Resolve(learn.OnProgress(func(p learn.Progress) {
		if p.Done < p.Total {
			*steps++
		}
	}))
	return Job[saver]{
		Kind: "toy", Train: new(graphs.Dataset), Valid: new(graphs.Dataset),
		Fit: func(checkpoint string) (saver, error) {
			_, err := Run(t.Context(), device, task, c, checkpoint, count)
			return save, err
		},
		Load: func(string) (saver, error) { return save, nil },
	}
}

func TestNoStepIsLostIfTheModelCannotBeSaved(t *testing.T) {
	steps, o, full := 0, learn.Resolve(learn.In(t.TempDir())), errors.New("the disk is full")
	_, first := toyJob(t, &steps, func(string) error { return full }).Do(t.Context(), o)
	if _, second := toyJob(t, &steps, saveEmpty).Do(t.Context(), o); first != full || second != nil || steps != 40 {
		t.Errorf("%v, then %v, after %d steps for 40", first, second, steps)
	}
}

func TestLoadingTidiesUpAfterAProcessThatDiedAtTheEnd(t *testing.T) {
	steps, dir := 0, t.TempDir()
	dying := toyJob(t, &steps, func(path string) error { return errors.Join(saveEmpty(path), errors.New("killed")) })
	_, _ = dying.Do(t.Context(), learn.Resolve(learn.In(dir)))
	before, _ := os.ReadDir(dir)
	_, err := toyJob(t, &steps, saveEmpty).Do(t.Context(), learn.Resolve(learn.In(dir)))
	if after, _ := os.ReadDir(dir); err != nil || len(before) != 3 || len(after) != 1 || filepath.Ext(after[0].Name()) != ".model" {
		t.Errorf("%v became %v: %v", before, after, err)
	}
}

func TestAnUnwritableCheckpointShowsBeforeTheFirstStep(t *testing.T) {
	steps, path := 0, filepath.Join(t.TempDir(), "missing", "checkpoint")
	if _, err := toyJob(t, &steps, saveEmpty).Fit(path); err == nil || !strings.Contains(err.Error(), path) || steps != 0 {
		t.Errorf("%v after %d steps", err, steps)
	}
}
