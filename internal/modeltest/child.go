package modeltest

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"strings"
)

const childVariable = "GRAPHNB_TEST_CHILD"

// Child returns a command that runs the named test of this binary in a new process, which ends with ctx.
// There [ChildArgs] returns args, by which the test knows to play the child's part.
func Child(ctx context.Context, test string, args ...string) *exec.Cmd {
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(test), "/", "$/^") + "$"
	cmd := exec.CommandContext(ctx, Must(os.Executable()), "-test.run="+pattern)
	cmd.Env = append(os.Environ(), childVariable+"="+string(Must(json.Marshal(append([]string{}, args...)))))
	return cmd
}

// ChildArgs returns nil unless [Child] started this process.
func ChildArgs() (args []string) {
	if encoded := os.Getenv(childVariable); encoded != "" {
		Must(0, json.Unmarshal([]byte(encoded), &args))
	}
	return args
}
