package archive

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"
)

// abandoned is how long a temporary file must have lain unchanged for its writer to count as dead.
const abandoned = 10 * time.Minute

// create opens a temporary file that is to become path.
func create(path string) (*renameio.PendingFile, error) {
	RemoveLeftovers(path, abandoned)
	return renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o644))
}

// RemoveLeftovers deletes, as far as it can, the temporary files of path that have not changed
// for age, which killed writers leave. A caller that knows of no living writer may pass 0.
func RemoveLeftovers(path string, age time.Duration) {
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		// renameio adds a random number of 63 bits, which has 12 digits or more in all but one case in 10⁸.
		number, ok := strings.CutPrefix(entry.Name(), "."+filepath.Base(path))
		if !ok || len(number) < 12 || strings.Trim(number, "0123456789") != "" {
			continue
		}
		if info, err := entry.Info(); err == nil && (age == 0 || time.Since(info.ModTime()) > age) {
			_ = os.Remove(filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
}

// CheckWritable reports now, and without touching path, whether Write could create it and the disk has any room.
func CheckWritable(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("cannot write %s: it is not a regular file", path)
	}
	file, err := create(path)
	if err == nil {
		_, err = file.Write(make([]byte, 4096)) // a full disk still takes an empty file
		err = cmp.Or(err, file.Sync(), file.Cleanup())
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, withoutPath(err))
	}
	return nil
}
