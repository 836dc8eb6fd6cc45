package kernel

import (
	"regexp"
	"strings"
)

// failure is what GoNB said of a cell that failed.
type failure struct {
	Error  string // for a cell that did not start: the Go tools' output
	Ending string // for one that did: "exit status 2", "signal: killed", ...
	Stderr string // what it wrote to standard error until then
}

var (
	// Positions refer to the file that GoNB composes, and would mislead in a cell.
	compileError = regexp.MustCompile(`(?m)^\S*?(?:main(?:_test)?\.go:\d+:\d+: (.+)|\.go:\d+:\d+: .+)`)
	crash        = regexp.MustCompile(`(?m)(?:panic|fatal error): .*|^SIG[A-Z]+: .*`)
)

// cause returns the one line that says most about the failure.
func (f *failure) cause() string {
	if f.Ending == "" {
		match := compileError.FindStringSubmatch(f.Error)
		switch {
		case match == nil:
			first, _, _ := strings.Cut(strings.TrimSpace(f.Error), "\n")
			return first
		case match[1] != "":
			return match[1]
		}
		return match[0]
	}
	if line := crash.FindString(f.Stderr); line != "" {
		return line
	}
	if stderr := strings.TrimSpace(f.Stderr); stderr != "" {
		return f.Ending + " after: " + stderr[strings.LastIndexByte(stderr, '\n')+1:]
	}
	return f.Ending
}
