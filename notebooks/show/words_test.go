package show

import (
	"strings"
	"testing"
	"time"

	"gonum.org/v1/plot/text"

	"github.com/graphnb/graphnb/graphs"
	"github.com/graphnb/graphnb/learn"
)

func TestALongNameLeavesRoomForTheClass(t *testing.T) {
	s := new(settings)
	if err := preparePanels([]*graphs.Graph{{Name: strings.Repeat("a long name ", 9), Label: "toxic"}}, s); err != nil {
		t.Fatal(err)
	}
	title := keepingEnd(s.titles[0], s.titleEnds[0], 150)
	if !strings.HasPrefix(title, "a long") || !strings.HasSuffix(title, "…, class toxic") || textStyle(12, text.XCenter).Width(title) > 150 {
		t.Errorf("the title is %q", title)
	}
}

func TestLiveEndsWithWhyTrainingStopped(t *testing.T) {
	p, l := record(t), &live{id: "id", now: time.Now}
	l.report(learn.Progress{Stage: "training", Done: 9, Total: 9, Ended: "validation stopped improving"})
	l.report(learn.Progress{Stage: "calibrating", Done: 0, Total: 5})
	during := p.html(len(*p) - 1)
	l.report(learn.Progress{Stage: "calibrating", Done: 5, Total: 5})
	if last := p.html(len(*p) - 1); !strings.Contains(during, "calibrating: 0 of 5") || !strings.Contains(last, "training is done: validation stopped improving") {
		t.Errorf("the bar says %s, and then %s", during, last)
	}
}

func TestTree(t *testing.T) {
	p, names := record(t), []string{"", "a", "b", "c"}
	captureStderr(t)
	if Tree([]int{0, 0, 0, 1}, names) != nil || Tree([]int{0, 0, 0, 2}, names) != nil || string(p.png(0)) == string(p.png(1)) {
		t.Error("two trees are not drawn, or look alike")
	}
	for _, err := range []error{Tree(nil, nil), Tree([]int{0, 2, 0, 0}, names), Tree([]int{0, 0}, names), Tree([]int{0, 0, 0, 0}, names, Highlight([]int{4}))} {
		if err == nil || strings.Contains(err.Error(), "runtime error") {
			t.Errorf("got %v", err)
		}
	}
}
