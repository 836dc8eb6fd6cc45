package format

import (
	"fmt"
	"testing"
)

const splitsText = `[
{"test": [0, 1], "model_selection": [{"train": [2, 3], "validation": [4]}, {"train": [4], "validation": [2]}]},
{"test": [4.0], "model_selection": [{"train": [0], "validation": [1]}]}]`

func TestReadSplits(t *testing.T) {
	for name, content := range map[string]string{"a.json": splitsText, "bom.json": "\ufeff" + splitsText, "a.json.gz": gzipped(splitsText)} {
		splits, err := ReadSplits(alone(t, name, content))
		if got := fmt.Sprint(splits); got != "[{[2 3] [4] [0 1]} {[0] [1] [4]}]" || err != nil {
			t.Errorf("%s: %s, %v", name, got, err)
		}
	}
}

func TestReadSplitsRefuses(t *testing.T) {
	for content, fragment := range map[string]string{
		splitsText[:40]:      "a.json, line 2: it is not JSON",
		`{"test": [1]}`:      "a.json, line 1: this object does not fit",
		`[]`:                 "a.json holds no folds",
		`[{"test": [1]}]`:    "a.json: fold 0 lacks",
		`[{"test": [null]}]`: `a.json: the index "null" is not a whole number`,
		`[{"test": [-1]}]`:   `a.json: the index "-1" is negative`,
	} {
		_, err := ReadSplits(alone(t, "a.json", content))
		wantOneLine(t, err, fragment)
	}
	_, err := ReadSplits(t.TempDir() + "/absent.json")
	wantOneLine(t, err, "absent.json: no such file")
}

func FuzzSplits(f *testing.F) {
	f.Add(splitsText)
	f.Fuzz(func(t *testing.T, content string) {
		if splits, err := ReadSplits(alone(t, "fuzzed.json", content)); err != nil {
			wantOneLine(t, err, "fuzzed.json")
		} else if len(splits) == 0 || len(splits[0].Test) == 0 {
			t.Errorf("accepted %v", splits)
		}
	})
}
