package speed

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/graphnb/graphnb/internal/features"
)

// peerTimes is the JSON that a peer prints.
type peerTimes struct {
	Train   float64 `json:"train_ms"`
	Forward float64 `json:"forward_ms"`
}

// askPeer runs a shell command with further arguments.
func (r *runner) askPeer(ctx context.Context, command string, arguments ...string) (times peerTimes, err error) {
	var out bytes.Buffer
	if err := r.command(ctx, &out, "sh", append([]string{"-c", command + ` "$@"`, "sh"}, arguments...)...).Run(); err != nil {
		return times, cmp.Or(ctx.Err(), fmt.Errorf("the peer %q failed: %w", command, err))
	}
	if err := json.Unmarshal(out.Bytes(), &times); err != nil || times.Train <= 0 {
		return times, fmt.Errorf("the peer %q printed no JSON object with train_ms", command)
	}
	return times, nil
}

// peerStep asks anew every time, since a machine's speed drifts.
func (s size) peerStep(ctx context.Context, r *runner) (seconds float64, err error) {
	if r.SwinPeer != "" {
		r.peers[s.peerFlags], err = r.askPeer(ctx, r.SwinPeer, strings.Fields(s.peerFlags)...)
	}
	return r.peers[s.peerFlags].Train / 1000, err
}

func (s size) peerForward(ctx context.Context, r *runner) (seconds float64, err error) {
	if _, known := r.peers[s.peerFlags]; !known {
		_, err = s.peerStep(ctx, r)
	}
	return r.peers[s.peerFlags].Forward / 1000, err
}

// ginPeer hands the peer our molecules, with each atom's features as the places of its ones.
func ginPeer(ctx context.Context, r *runner) (seconds float64, err error) {
	if r.GINPeer == "" {
		return 0, nil
	}
	fold, err := molecules(ctx)
	if err != nil {
		return 0, err
	}
	encoder, err := features.FitNodes(fold.Train).Bind(fold.Train, func(string) {})
	if err != nil {
		return 0, err
	}
	type molecule struct {
		Nodes int      `json:"nodes"`
		Ones  []int    `json:"ones"`
		Edges [][2]int `json:"edges"`
		Label string   `json:"label"`
	}
	var list []molecule
	for _, g := range fold.Train.Graphs {
		m := molecule{Nodes: g.Nodes, Edges: [][2]int{}, Label: g.Label}
		for at, value := range encoder.Encode(g, 0) {
			if value != 0 {
				m.Ones = append(m.Ones, at)
			}
		}
		for _, e := range g.Edges {
			m.Edges = append(m.Edges, [2]int{e.U, e.V})
		}
		list = append(list, m)
	}
	content, _ := json.Marshal(map[string]any{"features": encoder.Width(), "graphs": list}) // plain data
	path := filepath.Join(r.dir, "molecules.json")
	if err := os.WriteFile(path, content, 0o644); err != nil {
		return 0, err
	}
	times, err := r.askPeer(ctx, r.GINPeer, path)
	return times.Train / 1000, err
}
