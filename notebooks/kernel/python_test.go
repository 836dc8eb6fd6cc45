package kernel

import (
	"slices"
	"strings"
	"testing"
)

// Otherwise pip finds a conflict, but only when the image is next built.
func TestTheImagePinsTheSameVersions(t *testing.T) {
	pinned := strings.Split(read(t, "../../docker/constraints.txt"), "\n")
	for _, requirement := range requirements {
		if !slices.Contains(pinned, requirement) {
			t.Errorf("docker/constraints.txt lacks %s", requirement)
		}
	}
}
