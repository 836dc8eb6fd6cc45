package format

import (
	"bufio"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestLinesEndTheSameWhereverAReadEnds(t *testing.T) {
	scanner := bufio.NewScanner(iotest.OneByteReader(strings.NewReader("a\r\nbb\r\rc\n\r\nd\r")))
	scanner.Split(splitLines())
	var lines []string
	for scanner.Scan() {
		lines = append(lines, scanner.Text())
	}
	if !slices.Equal(lines, []string{"a", "bb", "", "c", "", "d"}) {
		t.Errorf("lines %q", lines)
	}
}
