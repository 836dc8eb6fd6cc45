package main

import (
	"path/filepath"
	"reflect"
	"testing"

	"github.com/graphnb/graphnb/gdc"
	"github.com/graphnb/graphnb/graphs/format"
	"github.com/graphnb/graphnb/internal/modeltest"
)

const equivariantModel = "../../gdc/testdata/v2-equivariant.model"

func TestGeneratedGraphsKeepTheirLabelsInAFile(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles a sampler")
	}
	want := modeltest.Must(modeltest.Must(gdc.Load(equivariantModel)).Sample(t.Context(), "=1+1", 3))
	for _, name := range []string{"samples.JSON", "folder"} {
		path := filepath.Join(t.TempDir(), name)
		if printed := succeed(t, "generate", equivariantModel, "--class", "=1+1", "--count", "3", "--out", path); printed != "" {
			t.Errorf("it also printed %q", printed)
		}
		got := modeltest.Must(format.Read(path))
		for i, g := range want.Graphs {
			if read := got.Graphs[i]; read.Label != g.Label || len(g.Edges) == 0 || !reflect.DeepEqual(read.Edges, g.Edges) ||
				!reflect.DeepEqual(read.NodeFeatures.Labels, g.NodeFeatures.Labels) || !reflect.DeepEqual(read.EdgeFeatures.Labels, g.EdgeFeatures.Labels) {
				t.Errorf("%s: %+v, want %+v", name, read, g)
			}
		}
	}
}

func TestGenerateRefusesABadFileBeforeSampling(t *testing.T) {
	call := []string{"generate", equivariantModel, "--class", "-1", "--count", "1000000", "--out"}
	wantFailure(t, 2, append(call, "samples.xyz"), "--out", ".json")
	wantFailure(t, 2, append(call, ""), "--out is empty")
	wantFailure(t, 1, append(call, filepath.Join(t.TempDir(), "missing", "samples.json")), "missing")
}
