package notebooks

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	. "github.com/graphnb/graphnb/internal/modeltest"
)

var link = regexp.MustCompile(`\]\(([^)#:]+)(?:#[^)]*)?\)`)

// checkLinks requires links to stay inside the notebooks' folder, since JupyterLab serves nothing else.
func checkLinks(t *testing.T, text string) {
	for _, match := range link.FindAllStringSubmatch(text, -1) {
		if _, err := os.Stat(match[1]); err != nil || strings.HasPrefix(match[1], "..") {
			t.Errorf("JupyterLab cannot follow the link to %s", match[1])
		}
	}
}

func TestNotebooksExplainEachCellAndHideTheirScaffolding(t *testing.T) {
	firstPage := string(Must(os.ReadFile("README.md")))
	checkLinks(t, firstPage)
	for _, path := range allNotebooks(t) {
		t.Run(path, func(t *testing.T) {
			var notebook struct {
				Cells []struct {
					Type     string `json:"cell_type"`
					Source   lines
					Metadata struct{ Smoke map[string]string }
				}
			}
			Must(0, json.Unmarshal(Must(os.ReadFile(path)), &notebook))
			if !strings.Contains(firstPage, "("+path+")") {
				t.Error("the first page does not list it")
			}
			for i, cell := range notebook.Cells {
				source := string(cell.Source)
				if cell.Type == "markdown" {
					checkLinks(t, source)
				} else if i == 0 || notebook.Cells[i-1].Type != "markdown" {
					t.Errorf("no sentence comes before cell %d", i)
				}
				if strings.Contains(source, "smoke") {
					t.Errorf("cell %d shows test scaffolding: use its metadata", i)
				}
				for piece := range cell.Metadata.Smoke {
					if !strings.Contains(source, piece) {
						t.Errorf("cell %d no longer holds %q, which its metadata would shorten", i, piece)
					}
				}
			}
		})
	}
}
