package main

import (
	"strings"
	"testing"
)

// call runs a command line in this process.
func call(t *testing.T, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs strings.Builder
	status = execute(t.Context(), args, &out, &errs)
	return out.String(), errs.String(), status
}

// wantFailure checks that a command line fails with one line that holds every fragment.
func wantFailure(t *testing.T, wantStatus int, args []string, fragments ...string) {
	t.Helper()
	stdout, stderr, status := call(t, args...)
	if status != wantStatus || stdout != "" || strings.Count(stderr, "\n") != 1 {
		t.Errorf("%v: status %d, want %d with one line; stdout %q, stderr %q", args, status, wantStatus, stdout, stderr)
	}
	for _, fragment := range fragments {
		if !strings.Contains(stderr, fragment) {
			t.Errorf("%v: %q lacks %q", args, stderr, fragment)
		}
	}
}

func TestUnknownCommandIsAWrongCall(t *testing.T) {
	wantFailure(t, 2, []string{"frobnicate"}, "frobnicate", "graphnb --help")
}
