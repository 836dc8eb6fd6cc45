package train

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/graphnb/graphnb/internal/archive"
	"github.com/graphnb/graphnb/internal/backend"
	"github.com/graphnb/graphnb/learn"
)

const checkpointKind = "checkpoint"

// state is the loop's position. With the optimiser's tensors it makes a checkpoint.
type state struct {
	Step  int           `json:"step"` // steps done
	Curve []learn.Point `json:"curve"`
	best  []float32     // the average at the best validation so far
	saved bool          // a checkpoint file exists
}

// resume loads the checkpoint, or starts afresh where there is none.
func (l *loop) resume() error {
	zeros := make([]float32, len(l.Start))
	arrays := [slots][]float32{l.Start, zeros, zeros, l.Start, {0}}
	l.best = l.Start
	if l.checkpoint != "" {
		if err := l.read(&arrays); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%w; delete it to train from the start", err)
		}
	}
	l.optimiser = newOptimiser(arrays)
	return nil
}

func (l *loop) read(arrays *[slots][]float32) error {
	file, err := archive.Open(l.checkpoint)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := file.Decode(checkpointKind, &l.state); err != nil {
		return err
	}
	if l.Step < 0 || l.Step > l.epochs*l.stepsAnEpoch {
		return file.Damaged(fmt.Errorf("step %d lies outside this run", l.Step))
	}
	for i, name := range slotNames {
		if arrays[i], err = file.Array(name, len(arrays[i])); err != nil {
			return err
		}
	}
	l.saved = true
	l.best, err = file.Array("best", len(l.Start))
	return err
}

// save writes a checkpoint, unless training has diverged: that is an error, and the old one stays.
func (l *loop) save() error {
	arrays := map[string][]float32{"best": l.best}
	for i, name := range slotNames {
		if arrays[name] = backend.Read(l.optimiser.tensors[i]); !archive.Finite(arrays[name]) {
			return l.diverged()
		}
	}
	if l.checkpoint == "" {
		return nil
	}
	if err := archive.Write(l.checkpoint, checkpointKind, l.state, arrays); err != nil {
		return err
	}
	l.saved = true
	return nil
}
