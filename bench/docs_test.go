package bench

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/graphnb/graphnb/internal/modeltest"
)

// A page asks for a table of results with a comment on the line above it.
var quotedTable = regexp.MustCompile(`(?m)^<!-- table: (.+) -->\n(?:\|.*\n)*`)

func TestThePagesShowTheRecords(t *testing.T) {
	tables := pageTables(Must(Recorded()))
	for _, path := range []string{"../README.md", "../docs/results.md"} {
		page := string(Must(os.ReadFile(path)))
		if !quotedTable.MatchString(page) {
			t.Errorf("%s asks for no table", path)
		}
		fresh := quotedTable.ReplaceAllStringFunc(page, func(old string) string {
			name := quotedTable.FindStringSubmatch(old)[1]
			table, known := tables[name]
			if !known {
				t.Fatalf("%s asks for the unknown table %q", path, name)
			}
			return "<!-- table: " + name + " -->\n" + markdown(table)
		})
		if os.Getenv("GRAPHNB_UPDATE") != "" {
			Must(0, os.WriteFile(path, []byte(fresh), 0o644))
		} else if fresh != page {
			t.Errorf("the tables of %s differ from the records: run this test with GRAPHNB_UPDATE=1, and read the text around them again", path)
		}
	}
}

func markdown(t Table) string {
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
	text := line(t.Header) + strings.Repeat("|---", len(t.Header)) + "|\n"
	for _, row := range t.Rows {
		text += line(row)
	}
	return text
}

// pageTables holds each experiment's tables under names such as "csl 1", and some summaries.
func pageTables(r *Results) map[string]Table {
	tables := map[string]Table{"table1": table1OnAllSets(r), "headline": headlineTable(r), "ablations": ablationsOnAllSets(r)}
	for _, name := range Experiments() {
		for i, table := range Must(r.Tables(name)) {
			tables[fmt.Sprint(name, " ", i+1)] = table
		}
	}
	return tables
}

var realHeader = []string{"Model", "IMDB-BINARY", "With degree", "PROTEINS"}

func table1OnAllSets(r *Results) Table {
	t := Table{Header: realHeader}
	for _, row := range table1Rows {
		t.Rows = append(t.Rows, append([]string{row.label}, each(realSets, func(data string) string {
			cell := r.scores(row.arm(data), row.test).String()
			if p := published("table1", data, row.label); p.known {
				cell += " (" + p.value + ")"
			}
			return cell
		})...))
	}
	return t
}

func headlineTable(r *Results) Table {
	t := Table{Header: realHeader}
	quote := func(data string) string { return published("table1", data, paperRow).value }
	t.Rows = [][]string{append([]string{"The diffusion paper, as published"}, each(realSets, quote)...)}
	labels := map[string]string{
		"Our defaults": "`gdc` with our defaults", paperRow: "The paper's method, rerun on a small network", equivariantRow: "`gdc` with `preset=equivariant`",
		"WL kernel": "`wl`", "Forest": "`forest`",
		"Structure-agnostic": "A model that ignores the edges", "GIN": "GIN",
	}
	for _, row := range table1Rows {
		if label, shown := labels[row.label]; shown {
			t.Rows = append(t.Rows, append([]string{label}, each(realSets, func(data string) string {
				s := r.scores(row.arm(data), row.test)
				return regexp.MustCompile(` ± \S+`).ReplaceAllString(s.String(), "")
			})...))
		}
	}
	return t
}

func ablationsOnAllSets(r *Results) Table {
	t := Table{Header: append([]string{"Change"}, realHeader[1:]...)}
	for set, table := range Must(r.Tables("ablations")) {
		for _, row := range table.Rows[1:] {
			at := slices.IndexFunc(t.Rows, func(cells []string) bool { return cells[0] == row[0] })
			if at < 0 {
				at, t.Rows = len(t.Rows), append(t.Rows, []string{row[0], "", "", ""})
			}
			t.Rows[at][1+set] = row[2]
		}
	}
	return t
}
