package testenv

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// Listed holds lines against the sorted list in a file. With GRAPHNB_UPDATE set, it adds new lines
// to the file. It never removes one, since that is what would break a user's program.
func Listed(t *testing.T, path string, lines []string) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' })
	for _, line := range listed {
		if !slices.Contains(lines, line) {
			t.Errorf("%s promises what is gone or changed: %s", path, line)
		}
	}
	added := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(listed, line) })
	if len(added) == 0 {
		return
	} else if os.Getenv("GRAPHNB_UPDATE") == "" {
		t.Fatalf("%s lacks the following; if it is to stay for good, run the test with GRAPHNB_UPDATE=1\n%s", path, strings.Join(added, "\n"))
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(listed, added))))
	if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
}
