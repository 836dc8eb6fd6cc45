package main

import (
	"regexp"
	"testing"

	"github.com/graphnb/graphnb/internal/testenv"
)

func TestSetupPrintsTheBackEndVersionsAndFolders(t *testing.T) {
	testenv.Long(t, "builds gopls")
	stdout, stderr, status := call(t, "setup")
	for _, line := range []string{`Back end +(xla:cpu|xla:cuda|go) `, `Go +1\.`, `GoNB +\d+\.\d+\.\d+$`, `gopls +0\.`, `JupyterLab +\d`, `Python +3\.`, `Home +/`, `Source +/`} {
		if status != 0 || !regexp.MustCompile(`(?m)^`+line).MatchString(stdout) {
			t.Errorf("status %d, and no line %q in %q; stderr %q", status, line, stdout, stderr)
		}
	}
}

func TestSetupWithoutPython(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	wantFailure(t, 1, []string{"setup"}, "python3")
}
