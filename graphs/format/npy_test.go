package format

import (
	"fmt"
	"strings"
	"testing"
)

// npyFile builds a file of version 1.0 of NumPy's format.
func npyFile(kind string, fortran bool, shape, data string) string {
	order := map[bool]string{false: "False", true: "True"}[fortran]
	return fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n%s", fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }", kind, order, shape), data)
}

// npyCodes is graphs of 0 to 5 nodes, in three bytes each.
const npyCodes = "?\x00\x00" + "@\x00\x00" + "A_\x00" + "Bw\x00" + "CF\x00" + "DQc"

func TestNPY(t *testing.T) {
	utf32 := strings.Join(strings.Split(npyCodes, ""), "\x00\x00\x00") + "\x00\x00\x00"
	for content, want := range map[string]string{
		npyFile("|S3", false, "(6,)", npyCodes):  "012345",
		npyFile("<U3", false, "(3, 2)", utf32):   "012345",
		npyFile("|S3", true, "(3, 2)", npyCodes): "031425",
	} {
		got := ""
		for _, g := range mustRead(t, alone(t, "pairs.npy", content)).Graphs {
			got += fmt.Sprint(g.Nodes)
		}
		if got != want {
			t.Errorf("%q: node counts %s, want %s", content, got, want)
		}
	}
}

func TestNPYRefuses(t *testing.T) {
	wantRefusals(t, map[string]files{
		"a.npy: it is not a NumPy":     {"a.npy": "Bw"},
		"a.npy: its NumPy header":      {"a.npy": "\x93NUMPY\x01\x00\x04\x00{}{}"},
		`of type "<f8"`:                {"a.npy": npyFile("<f8", false, "(1,)", "12345678")},
		`of type "|O"`:                 {"a.npy": npyFile("|O", false, "(1,)", "12345678")},
		"a.npy: the file is truncated": {"a.npy": npyFile("|S3", false, "(7,)", npyCodes)},
		"its header announces 15":      {"a.npy": npyFile("|S3", false, "(5,)", npyCodes)},
		`a.npy, string 2: "DQ" is not`: {"a.npy": npyFile("|S2", false, "(2,)", "BwDQ")},
	})
}

func FuzzNPY(f *testing.F) { fuzzEach(f, files{"a.npy": npyFile("|S3", true, "(3, 2)", npyCodes)}) }
