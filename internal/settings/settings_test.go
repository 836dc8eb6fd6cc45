package settings

import (
	"reflect"
	"strings"
	"testing"
)

type Inner struct {
	Rate float64 `json:"learning_rate"`
}

type config struct {
	Name  string `json:"name"`
	On    bool   `json:"on"`
	Sizes []int  `json:"sizes"`
	Inner
}

func TestApply(t *testing.T) {
	var got config
	err := Apply(&got, "name=first", "Name = CLF", "on=true", "sizes=1, 2", "learning-rate=1e-3")
	if want := (config{"clf", true, []int{1, 2}, Inner{0.001}}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%+v, %v", got, err)
	}
	for setting, want := range map[string]string{
		"name": "key=value", "colour=red": "learning_rate, name, on, sizes", "on=maybe": "true or false",
		"sizes=1,2.5": "whole number", "learning_rate=NaN": "a number",
	} {
		if err := Apply(&got, setting); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", setting, err, want)
		}
	}
}
