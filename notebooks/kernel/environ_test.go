package kernel

import (
	"os/exec"
	"strings"
	"testing"
)

func TestCellsGetTheUsersGoFlagsAfterOurs(t *testing.T) {
	t.Setenv("GOFLAGS", "-mod=mod -ldflags=-w=0")
	cmd := exec.CommandContext(t.Context(), "go", "env", "GOFLAGS")
	cmd.Env = (&Kernel{Home: t.TempDir()}).environ()
	printed, err := cmd.Output()
	if got, want := strings.TrimSpace(string(printed)), "-ldflags=-w -ldflags=-w=0"; err != nil || got != want {
		t.Errorf("GOFLAGS is %q, not %q: %v", got, want, err)
	}
}
