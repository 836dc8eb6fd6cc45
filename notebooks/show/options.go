package show

// Option changes how something is displayed. Calls ignore options that do not concern them.
type Option func(*settings)

type settings struct {
	title, note   string
	file          string
	width, height int
	rows          int

	xLabel, yLabel string
	logX, logY     bool
	markers        bool
	references     []reference
	limits         *span

	titles                        []string
	titleEnds                     []string // what must stay when a title is cut
	columns                       int
	circle, sameLayout, nodeNames bool
	categories                    [][]string
	highlights                    [][]int
	weights, scores               [][]float64
}

type reference struct {
	name string
	y    float64
}

func resolve(options []Option) *settings {
	s := new(settings)
	for _, option := range options {
		option(s)
	}
	return s
}

// Title puts a title above a table or a figure.
func Title(title string) Option { return func(s *settings) { s.title = title } }

// Note puts a remark in small print below a table.
func Note(note string) Option { return func(s *settings) { s.note = note } }

// SaveAs also writes a file, in the format that its name says: a figure as .png, .svg or .pdf, and
// a table as .csv, .md or .tex. Any other name is an error. The file holds all rows, whatever [Rows] says.
func SaveAs(path string) Option { return func(s *settings) { s.file = path } }

// Size sets the size of a plot, or of each panel of a grid, in pixels on the page.
func Size(width, height int) Option { return func(s *settings) { s.width, s.height = width, height } }

// Rows cuts a table after n rows. The default is 10 for [Predictions], and otherwise all.
func Rows(n int) Option { return func(s *settings) { s.rows = n } }

// Axes labels a plot's axes.
func Axes(x, y string) Option { return func(s *settings) { s.xLabel, s.yLabel = x, y } }

// LogX makes the x axis of [Lines] logarithmic.
func LogX() Option { return func(s *settings) { s.logX = true } }

// LogY makes the y axis of [Lines] logarithmic.
func LogY() Option { return func(s *settings) { s.logY = true } }

// Markers marks each point of [Lines], with a shape for each series.
func Markers() Option { return func(s *settings) { s.markers = true } }

// Reference adds a dashed level line to a plot, such as chance or a published score.
func Reference(name string, y float64) Option {
	return func(s *settings) { s.references = append(s.references, reference{name, y}) }
}

// Range fixes the y axis of a plot, or the colour scale of [Matrices], [EdgeWeights] and [NodeScores].
func Range(low, high float64) Option { return func(s *settings) { s.limits = &span{low, high} } }

// Titles names the panels of a grid, in order. A graph's default is its name and class.
func Titles(titles ...string) Option { return func(s *settings) { s.titles = titles } }

// Columns sets the number of panels in a row of a grid. The default is up to 6.
func Columns(n int) Option { return func(s *settings) { s.columns = n } }

// Circle places the nodes of [Graphs] on a circle, in order, clockwise from the top.
func Circle() Option { return func(s *settings) { s.circle = true } }

// SameLayout places node i of every panel of [Graphs] where the first panel has it.
// No graph may have more nodes than the first.
func SameLayout() Option { return func(s *settings) { s.sameLayout = true } }

// NodeNames writes each node's name in [Graphs], or its number if it has none.
func NodeNames() Option { return func(s *settings) { s.nodeNames = true } }

// NodeColors colours the nodes of [Graphs] by category. It takes a list for
// each panel in order, with one category a node, or nil.
func NodeColors(categories ...[]string) Option {
	return func(s *settings) { s.categories = categories }
}

// Highlight rings some nodes of [Graphs]. It takes a list of nodes for each panel in order.
func Highlight(nodes ...[]int) Option { return func(s *settings) { s.highlights = nodes } }

// EdgeWeights draws the edges of [Graphs] on one scale, from blue for negative
// to red for positive. It takes a list for each panel in order, with one weight
// for each of the graph's Edges, or nil.
func EdgeWeights(weights ...[]float64) Option { return func(s *settings) { s.weights = weights } }

// NodeScores colours the nodes of [Graphs] on one scale, from blue for negative to red for positive. It takes a list
// for each panel in order, with one score a node, or nil. learn.Explain returns such lists.
func NodeScores(scores ...[]float64) Option { return func(s *settings) { s.scores = scores } }

// entry returns values[i], or the zero value if the list is shorter.
func entry[T any](values []T, i int) (value T) {
	if i < len(values) {
		return values[i]
	}
	return value
}
