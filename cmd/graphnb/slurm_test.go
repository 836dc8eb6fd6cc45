package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The job array's arithmetic, with a graphnb that prints its arguments. bench/slurm/check runs it on a real Slurm.
func TestAnArrayTaskBecomesAShard(t *testing.T) {
	bin := t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "graphnb"), []byte("#!/bin/sh\nprintf '[%s]' \"$@\"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		id, min, max, count int
		status              int
		want                string
	}{
		{3, 1, 8, 8, 0, "[reproduce][--shard][3/8][--results][my results]"},
		{0, 0, 3, 4, 0, "[reproduce][--shard][1/4][--results][my results]"},
		{5, 2, 5, 2, 2, "one range"}, // --array=2,5
	} {
		cmd := exec.Command("sh", "../../bench/slurm/reproduce.sbatch", "--results", "my results")
		cmd.Env = []string{"PATH=" + bin}
		for name, value := range map[string]int{"ID": test.id, "MIN": test.min, "MAX": test.max, "COUNT": test.count} {
			cmd.Env = append(cmd.Env, fmt.Sprintf("SLURM_ARRAY_TASK_%s=%d", name, value))
		}
		output, err := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != test.status || !strings.Contains(string(output), test.want) {
			t.Errorf("%+v: %q, %v", test, output, err)
		}
	}
}
