package learn

import (
	"fmt"
	"os"
)

// Option changes how a long call runs. Calls ignore options that do not concern them.
type Option func(*Options)

// Options is a list of [Option] values, resolved. Only implementations of [Model] need it.
type Options struct {
	Dir      string         // see [In]
	Seed     uint64         // see [Seed]
	Jobs     int            // see [Jobs]
	Progress func(Progress) // see [OnProgress]; never nil
	Warn     func(string)   // see [OnWarning]; never nil
}

// Resolve applies options to the defaults.
func Resolve(options ...Option) Options {
	o := Options{
		Progress: func(Progress) {},
		Warn:     func(message string) { fmt.Fprintln(os.Stderr, "warning:", message) },
	}
	for _, option := range options {
		option(&o)
	}
	return o
}

// In keeps training's checkpoints and its result in dir. The same call again
// loads the result or resumes. Files are named after the settings, the seed
// and the data, so different runs can share a folder.
func In(dir string) Option { return func(o *Options) { o.Dir = dir } }

// Seed fixes every random draw of the call. The default is 0.
func Seed(seed uint64) Option { return func(o *Options) { o.Seed = seed } }

// Jobs sets how many folds or other independent runs are worked on at once, each on one core. The default, 0, is
// one for each core, up to four. Jobs(1) gives all cores to one run at a time, which suits a large network and
// needs the least memory. It rounds differently, so its results are not those of the others to the bit.
func Jobs(count int) Option { return func(o *Options) { o.Jobs = count } }

// OnProgress calls report, one call at a time, after every step of the work.
// It adds to earlier OnProgress options.
func OnProgress(report func(Progress)) Option {
	return func(o *Options) {
		earlier := o.Progress
		o.Progress = func(p Progress) { earlier(p); report(p) }
	}
}

// OnWarning sends warnings to warn instead of standard error.
func OnWarning(warn func(message string)) Option { return func(o *Options) { o.Warn = warn } }

// Progress says how far a long call has come. Each stage's last report has
// Done equal to Total, also when training stops early or is loaded.
type Progress struct {
	Stage       string  // "training", "predicting", ...
	Done, Total int     // units of the stage's work, such as steps or graphs
	Curve       []Point // the validations so far, while training; do not change it
	Fold, Folds int     // in cross-validation, the position from 1 among the folds being run; otherwise 0
	Ended       string  // in the last report of a network's training, why it ended, such as "validation stopped improving"
}
