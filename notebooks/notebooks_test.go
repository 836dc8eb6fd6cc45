package notebooks

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/graphnb/graphnb/internal/testenv"
	"github.com/graphnb/graphnb/notebooks/kernel"
)

func allNotebooks(t *testing.T) []string {
	paths, _ := filepath.Glob("*.ipynb")
	if len(paths) == 0 {
		t.Fatal("there are no notebooks")
	}
	return paths
}

// needData lists the notebooks that would download a public set.
var needData = []string{"05-generate-and-explain.ipynb", "06-individualising.ipynb", "10-table1.ipynb", "12-permutations.ipynb", "14-ablations.ipynb", "15-molecules.ipynb"}

func TestNotebooksExecute(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the real kernel")
	}
	t.Setenv("GRAPHNB_PROFILE", "smoke")
	k, err := kernel.Setup(t.Context(), t.Output())
	if err != nil {
		t.Fatal(err)
	}
	// A cell spends most of its time linking and compiling on one core, so notebooks run side by side.
	execute := func(t *testing.T, paths []string) {
		for _, path := range paths {
			t.Run(path, func(t *testing.T) {
				if path != "01-quickstart.ipynb" {
					testenv.Long(t, "each cell is a program to link")
				}
				t.Parallel()
				out := t.TempDir()
				if err := k.Run(t.Context(), path, kernel.RunOptions{Out: out, Fresh: true}); err != nil {
					t.Fatal(err)
				}
				checkExecuted(t, filepath.Join(out, path))
			})
		}
	}
	t.Run("offline", func(t *testing.T) {
		execute(t, slices.DeleteFunc(allNotebooks(t), func(path string) bool { return slices.Contains(needData, path) }))
	})
	t.Run("data", func(t *testing.T) {
		t.Setenv("GRAPHNB_DATA", testenv.Shared(t, "data"))
		execute(t, needData)
	})
}

func TestCommittedNotebooksHoldCleanOutputs(t *testing.T) {
	for _, path := range allNotebooks(t) {
		t.Run(path, func(t *testing.T) { checkExecuted(t, path) })
	}
}

var (
	machinePath = regexp.MustCompile(`(?:^|[^\w./~-])/(?:home|root|Users|tmp|var|private|work|mnt|opt|usr)/\S*`)
	trouble     = regexp.MustCompile(`(?m)exit status \d+$|^signal: .*|^panic: .*|^show\.\w+: .*`)
)

// checkExecuted requires one clean run from top to bottom, with nothing of the machine that made it.
func checkExecuted(t *testing.T, path string) {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var notebook struct {
		Cells []struct {
			Type     string `json:"cell_type"`
			Count    int    `json:"execution_count"`
			Source   lines
			Metadata map[string]any
			Outputs  []struct {
				Type string `json:"output_type"`
				Name string
				Text lines
				Data map[string]lines
			}
		}
	}
	if err := json.Unmarshal(content, &notebook); err != nil {
		t.Fatal(err)
	}
	count, outputs := 0, 0
	for _, cell := range notebook.Cells {
		texts := []lines{cell.Source}
		if cell.Type == "code" {
			if count++; cell.Count != count {
				t.Fatalf("code cell %d has the execution count %d: refresh the notebook with graphnb run", count, cell.Count)
			}
		}
		if cell.Metadata["execution"] != nil {
			t.Errorf("cell %d holds timings", count)
		}
		for _, output := range cell.Outputs {
			outputs++
			if output.Type == "error" || output.Name == "stderr" && trouble.MatchString(string(output.Text)) {
				t.Errorf("cell %d holds an error: %s", count, output.Text)
			}
			texts = append(texts, output.Text, output.Data["text/html"], output.Data["text/plain"], output.Data["text/markdown"])
		}
		for _, text := range texts {
			if found := machinePath.FindString(string(text)); found != "" {
				t.Errorf("at cell %d, a path of the machine: %s", count, found)
			}
		}
	}
	if outputs == 0 {
		t.Error("the notebook has no outputs")
	}
}

// lines is a text, which a notebook stores whole or as a list of lines.
type lines string

func (l *lines) UnmarshalJSON(data []byte) error {
	var parts []string
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(l))
	}
	*l = lines(strings.Join(parts, ""))
	return nil
}
