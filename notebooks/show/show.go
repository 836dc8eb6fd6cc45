// Package show displays tables, plots, graphs and live progress in a GoNB notebook.
//
// Each call displays one thing, and takes [Option] values after its data.
// Tables are HTML and figures are PNG, which survive in a notebook that is not
// yet trusted. Colours come from a palette that is safe for colour-blind readers.
//
// Outside a notebook, a table is printed as text, and a figure is written to a
// temporary file whose name goes to standard error.
//
// A call that cannot display its input says why on standard error, so that a
// cell may ignore the error that it also returns.
package show

import (
	"fmt"
	"os"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// display is the notebook's output area, or nil outside a notebook. Content
// with an id replaces earlier content with that id.
var display func(*protocol.DisplayData)

func init() {
	if gonbui.IsNotebook {
		display = func(data *protocol.DisplayData) {
			gonbui.SendData(data)
			gonbui.Sync() // or the cell may end before its output has left
		}
	}
}

func displayHTML(id, html string) {
	display(&protocol.DisplayData{DisplayID: id, Data: map[protocol.MIMEType]any{protocol.MIMETextHTML: html}})
}

// attempt runs the body of the exported function name. It turns the panics
// that gonum/plot reports trouble with into errors, and prints any error.
func attempt(name string, body func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if err != nil {
			err = fmt.Errorf("show.%s: %w", name, err)
			fmt.Fprintln(os.Stderr, err)
		}
	}()
	return body()
}
