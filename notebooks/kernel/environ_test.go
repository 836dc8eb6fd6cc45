package kernel

import "testing"

func TestCellsGetTheUsersGoFlagsAfterOurs(t *testing.T) {
	t.Setenv("GOFLAGS", "-mod=mod -ldflags=-w=0")
	k := &Kernel{Home: t.TempDir()}
	got, err := output(t.Context(), command(t.Context(), "", k.environ(), "go", "env", "GOFLAGS"))
	if want := "-ldflags=-w -ldflags=-w=0"; err != nil || got != want {
		t.Errorf("GOFLAGS is %q, not %q: %v", got, want, err)
	}
}
