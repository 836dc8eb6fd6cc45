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

// headlineTable joins Table 1 to two sets of the suite. The best score of ours in each column is bold.
func headlineTable(r *Results) Table {
	// These return a row's part under Table 1's sets and under the suite's. An unknown name leaves its cells empty.
	inTable1 := func(label string) []scores {
		for _, row := range table1Rows {
			if row.label == label {
				return each(realSets, func(data string) scores { return r.scores(row.arm(data), row.test) })
			}
		}
		return make([]scores, len(realSets))
	}
	suiteSets := []string{nci1, "csl"}
	inSuite := func(name string) []scores {
		for model, m := range suiteModels {
			if m.name == name {
				return each(suiteSets, func(data string) scores {
					a, _ := suiteArm(model, data)
					return r.scores(a, plainTest)
				})
			}
		}
		return make([]scores, len(suiteSets))
	}
	rows := []struct {
		label         string
		table1, suite []scores
	}{
		{"Its method, on a small network", inTable1(paperRow), inSuite("")},
		{"`gdc`", inTable1("Our defaults"), inSuite("gdc")},
		{"`gdc:preset=equivariant`", inTable1(equivariantRow), []scores{r.scores(denoisers[1].arm, plainTest), {}}},
		{"`pfgnn`", inTable1(""), inSuite("pfgnn")},
		{"`wl`", inTable1("WL kernel"), inSuite("wl")},
		{"`forest`", inTable1("Forest"), inSuite("forest")},
		{"`auto`", inTable1(""), inSuite("auto")},
		{"`gin`, plain message passing", inTable1("GIN"), inSuite("gin")},
		{"`mlp`, which ignores the edges", inTable1("Structure-agnostic"), inSuite("mlp")},
	}
	best := map[int]float64{}
	for _, row := range rows {
		for column, s := range slices.Concat(row.table1, row.suite) {
			if s.wanted > 0 && s.complete() {
				best[column] = max(best[column], s.mean())
			}
		}
	}

	t := Table{Header: append(slices.Clone(realHeader), nci1, "CSL")}
	quote := func(data string) string { return published("table1", data, paperRow).value }
	t.Rows = [][]string{slices.Concat([]string{"The diffusion paper, as published"}, each(realSets, quote), make([]string, len(suiteSets)))}
	for _, row := range rows {
		cells := []string{row.label}
		for column, s := range slices.Concat(row.table1, row.suite) {
			cells = append(cells, headlineCell(s, best[column]))
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

// headlineCell leaves out the deviation.
func headlineCell(s scores, best float64) string {
	if s.wanted == 0 {
		return ""
	}
	cell := regexp.MustCompile(` ± \S+`).ReplaceAllString(s.String(), "")
	if s.complete() && s.mean() == best {
		return "**" + cell + "**"
	}
	return cell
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
