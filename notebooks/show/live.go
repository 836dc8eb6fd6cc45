package show

import (
	"fmt"
	"html"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/janpfeifer/gonb/gonbui"

	"github.com/graphnb/graphnb/learn"
)

// The least time between updates. Drawing is done on the goroutine that trains.
const (
	barPause   = 300 * time.Millisecond
	curvePause = 3 * time.Second
	textPause  = 5 * time.Second
)

// Live is an option for Fit and other long calls. It displays a progress bar
// and, while training, the validation [Curve]. At the end it says why training stopped.
// The saved notebook holds their last state. Outside a notebook it writes a line to standard error now and then.
func Live() learn.Option {
	l := &live{id: gonbui.UniqueId(), now: time.Now}
	return learn.OnProgress(l.report)
}

type live struct {
	id  string
	now func() time.Time

	mutex          sync.Mutex
	failed         bool
	shown          learn.Progress // the bar's state
	text, ended    string         // the bar's words; why training ended
	curve          []learn.Point  // the figure's
	barAt, curveAt time.Time
}

func (l *live) report(p learn.Progress) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if !l.failed { // say so once, and let the work go on
		l.failed = attempt("Live", func() error { return l.update(p) }) != nil
	}
}

func (l *live) update(p learn.Progress) error {
	now, pause := l.now(), barPause
	if display == nil {
		pause = textPause
	}
	last := p.Total > 0 && p.Done >= p.Total
	if !last && p.Stage == l.shown.Stage && p.Fold == l.shown.Fold && now.Sub(l.barAt) < pause {
		return nil
	}
	if p.Fold != l.shown.Fold || p.Stage == "training" {
		l.ended = p.Ended
	}
	repeated := l.status(p) == l.text
	l.shown, l.text, l.barAt = p, l.status(p), now
	if display == nil {
		if !repeated {
			fmt.Fprintln(os.Stderr, oneLine(l.text))
		}
		return nil
	}
	if !repeated {
		displayHTML(l.id+"-bar", fmt.Sprintf(`%s<progress value="%d" max="%d" style="width:260px"></progress> %s</div>`,
			plainHTML, p.Done, max(p.Total, 1), html.EscapeString(l.text)))
	}
	if len(p.Curve) == 0 || slices.Equal(p.Curve, l.curve) || !last && now.Sub(l.curveAt) < curvePause {
		return nil
	}
	l.curve, l.curveAt = slices.Clone(p.Curve), now
	s := new(settings)
	f, err := curveFigure(l.curve, s)
	if err != nil {
		return err
	}
	return f.show(l.id+"-curve", s)
}

// status describes p. It holds no times, which would change a saved notebook on every run.
func (l *live) status(p learn.Progress) string {
	text := fmt.Sprintf("%s: %d of %d", p.Stage, p.Done, p.Total)
	switch done := p.Total > 0 && p.Done >= p.Total; {
	case done && l.ended != "":
		text = "training is done: " + l.ended
	case done:
		text = p.Stage + " is done"
	}
	if p.Folds > 0 {
		text = fmt.Sprintf("fold %d of %d, %s", p.Fold, p.Folds, text)
	}
	return text
}
