// Package notebooks holds graphnb's notebooks and the test that executes them.
// It exports nothing: package show draws in a notebook, and package kernel runs one.
package notebooks
