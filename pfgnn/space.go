package pfgnn

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/internal/backbone"
	"github.com/graphnb/graphnb/internal/features"
)

// mostPlaced is the most nodes of a graph under Shells, whose cost grows with their square.
const mostPlaced = 1024

// space is what a model with Shells knows of the nodes' positions.
type space struct {
	Axes    []string `json:"axes"`    // the columns of positions that training had
	Spacing float64  `json:"spacing"` // the unit of distances
}

func fitSpace(data *graphs.Dataset) (space, error) {
	positions := features.PositionsOf(data)
	if positions.Axes == nil {
		return space{}, fmt.Errorf("setting shells needs the nodes' positions, in attributes named %s", strings.Join(features.PositionColumns, ", "))
	}
	taken := slices.DeleteFunc(slices.Clone(data.Graphs), func(g *graphs.Graph) bool { return g.Nodes > mostPlaced })
	return space{positions.Axes, positions.Spacing(taken)}, nil
}

// bind returns the positions of data, which must have the axes of training.
func (s space) bind(data *graphs.Dataset) (features.Positions, error) {
	positions := features.PositionsOf(data)
	if !slices.Equal(positions.Axes, s.Axes) {
		return positions, fmt.Errorf("the data's positions are %q, and the model was trained with %q", positions.Axes, s.Axes)
	}
	return positions, nil
}

// check reports a space, read from a file, that no fitting could have made.
func (s space) check() error {
	if len(s.Axes) == 0 || !(s.Spacing > 0) {
		return errors.New("its positions do not match its settings")
	}
	return nil
}

// states counts those that a layer holds for one particle. A message through space is a quarter as wide as a state.
func (c Config) states(shape backbone.Shape) int { return shape.Size() + shape.Nodes*c.Shells/4 }

// pairs counts the numbers that sort one graph's nodes into shells.
func (c Config) pairs(shape backbone.Shape) int { return shape.Nodes * shape.Nodes * c.Shells }
