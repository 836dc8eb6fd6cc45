package format

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/graphnb/graphnb/graphs"
)

var tableEndings = []string{".csv", ".tsv", ".tab"}

var (
	graphRole  = role{"graph", "graphid", "graphname", "graphindex", "graphidx", "gid", "network", "networkid"}
	sourceRole = role{"source", "sourceid", "sourcenode", "src", "srcid", "from", "fromid", "fromnode", "fromnodeid", "node1", "nodea", "u"}
	targetRole = role{"target", "targetid", "targetnode", "dst", "dstid", "dest", "destination", "tgt", "to", "toid", "tonode", "tonodeid", "node2", "nodeb", "v"}
	nodeRole   = role{"node", "nodeid", "nodename", "vertex", "id", "name"}
	// In the table of graphs, nothing else has an id or a name.
	ownGraphRole = slices.Concat(graphRole, role{"id", "name", "file", "filename"})
)

// findTable returns the table with the given name and any of the endings, or nil.
func (s *source) findTable(name string) *file {
	for _, ending := range tableEndings {
		if f := s.find(name + ending); f != nil {
			return f
		}
	}
	return nil
}

// readCSV reads an edge list. If it is named edges.csv, nodes.csv and graphs.csv may lie beside it.
func readCSV(src *source, edgeFile *file) (*graphs.Dataset, error) {
	edges, err := openCSV(edgeFile, []role{sourceRole, targetRole, graphRole}, 2, "graph,source,target,label")
	if err != nil {
		return nil, err
	}
	r := csvReader{builder: newBuilder(), named: map[string]*draft{}, several: edges.roles[2] >= 0, name: edgeFile.stem()}
	if base := path.Join(path.Dir(edgeFile.name), edgeFile.stem()); hasEnding(base, "edges") {
		prefix := trimEnding(base, "edges")
		r.graphFile, r.nodeFile = src.findTable(prefix+"graphs"), src.findTable(prefix+"nodes")
		if len(r.name) == len("edges") {
			r.name = src.folderName()
		}
	}
	if !r.several {
		if r.graphFile != nil {
			return nil, edges.errorAt(edges.line, fmt.Errorf(`the header has no column "graph", which %s needs`, r.graphFile.name))
		}
		r.note(`Read the edges as one graph, since the header has no column "graph".`)
	}
	if r.graphFile != nil {
		if err := r.readGraphTable(r.graphFile, r.addListedGraph); err != nil {
			return nil, err
		}
	}
	if r.nodeFile != nil {
		if err := r.readNodes(); err != nil {
			return nil, err
		}
	}
	if err := r.readEdges(edges); err != nil {
		return nil, err
	}
	r.dropCopiesOfClasses()
	return r.finish(src, r.name)
}

type csvReader struct {
	*builder
	name                string // of the set
	graphFile, nodeFile *file  // or nil
	several             bool   // the tables have a column of graphs
	named               map[string]*draft

	loneNodes, unlistedNodes int
}

// boundColumn leads a table's column to a sheet's.
type boundColumn struct {
	from int
	to   *column
}

// bind returns the named columns of t that have no role and that s takes.
func (b *builder) bind(t *csvFile, s *sheet, takes func(heading string) bool) (bound []boundColumn, err error) {
	for i, heading := range t.headings {
		if heading == "" || slices.Contains(t.roles, i) || takes != nil && !takes(heading) {
			continue
		}
		c, err := s.column(heading)
		if err != nil {
			return nil, t.errorAt(t.line, err)
		}
		c.semicolons = t.separator == ';'
		bound = append(bound, boundColumn{i, c})
	}
	return bound, nil
}

func (s *sheet) setRow(row int32, bound []boundColumn, values [][]byte) error {
	for _, c := range bound {
		if err := s.setIn(c.to, row, values[c.from], true); err != nil {
			return err
		}
	}
	return nil
}

func hasValue(bound []boundColumn, values [][]byte) bool {
	return slices.ContainsFunc(bound, func(c boundColumn) bool { return len(values[c.from]) > 0 })
}

func (b *builder) noteSkipped(t *csvFile) {
	if t.skipped > 0 {
		b.note("Skipped %s above the header, on line %d of %s.", counted(t.skipped, "full row"), t.line, t.name)
	}
}

func (b *builder) setGraphRow(d *draft, bound []boundColumn, values [][]byte) error {
	if err := b.graphs.setRow(d.row, bound, values); err != nil {
		return fmt.Errorf("it gives graph %s %w", quote([]byte(d.name)), err)
	}
	return nil
}

// readGraphTable reads graphs.csv. find returns the graph for a row, or nil to pass over it.
func (b *builder) readGraphTable(f *file, find func(name string, at place) *draft) error {
	t, err := openCSV(f, []role{ownGraphRole, labelNames}, 1, "graph,label")
	if err != nil {
		return err
	}
	t.roles = t.roles[:1] // the labels only helped to tell the header from a title
	b.noteSkipped(t)
	bound, err := b.bind(t, &b.graphs, nil)
	if err != nil {
		return err
	}
	return t.eachRecord(func(at place, values [][]byte) error {
		if len(values[t.roles[0]]) == 0 {
			return errNoGraphName
		}
		d := find(string(values[t.roles[0]]), at)
		if d == nil {
			return nil
		}
		b.graphs.places[d.row] = at
		return b.setGraphRow(d, bound, values)
	})
}

var errNoGraphName = errors.New("its graph is empty: every row must name its graph")

func (r *csvReader) addListedGraph(name string, at place) *draft {
	d := r.named[idKey(name)]
	if d == nil {
		d = r.addGraph(name, at)
		r.named[idKey(name)] = d
	}
	return d
}

// graphOf returns the graph that a row of nodes or edges names in the given column.
func (r *csvReader) graphOf(at place, values [][]byte, column int) (*draft, error) {
	if !r.several {
		return r.addListedGraph(r.name, at), nil
	}
	name := string(values[column])
	switch {
	case name == "":
		return nil, errNoGraphName
	case r.graphFile != nil && r.named[idKey(name)] == nil:
		return nil, fmt.Errorf("graph %s has no row in %s", quote(values[column]), r.graphFile.name)
	}
	return r.addListedGraph(name, at), nil
}

func (r *csvReader) readNodes() error {
	t, err := openCSV(r.nodeFile, []role{nodeRole, graphRole}, 1, "graph,node")
	if err != nil {
		return err
	}
	if (t.roles[1] >= 0) != r.several {
		return t.errorAt(t.line, errors.New(`the tables of nodes and of edges must both have a column "graph", or neither`))
	}
	r.noteSkipped(t)
	bound, err := r.bind(t, &r.nodes, nil)
	if err != nil {
		return err
	}
	return t.eachRecord(func(at place, values [][]byte) error {
		d, err := r.graphOf(at, values, t.roles[1])
		if err != nil {
			return err
		}
		if len(values[t.roles[0]]) == 0 {
			return errors.New("its node is empty")
		}
		row := r.nodes.addRow(at)
		return cmp.Or(d.addNode(string(values[t.roles[0]]), row), r.nodes.setRow(row, bound, values))
	})
}

// graphHeadings returns the test for the columns of an edge list that describe the graph.
// A plain "label" is the graph's, unless the classes have another place.
func (r *csvReader) graphHeadings(t *csvFile) func(string) bool {
	explicit := func(heading string) bool {
		name, stated := splitHeading(heading)
		return stated == target || stated == flag || slices.Contains(graphLabelNames, spelling(name))
	}
	elsewhere := r.graphFile != nil || slices.ContainsFunc(t.headings, explicit)
	return func(heading string) bool {
		return explicit(heading) || !elsewhere && slices.Contains(labelNames, spelling(heading))
	}
}

func (r *csvReader) readEdges(t *csvFile) error {
	r.noteSkipped(t)
	isGraphs := r.graphHeadings(t)
	ofGraph, err := r.bind(t, &r.graphs, isGraphs)
	if err != nil {
		return err
	}
	ofEdge, err := r.bind(t, &r.edges, func(heading string) bool { return !isGraphs(heading) })
	if err != nil {
		return err
	}
	err = t.eachRecord(func(at place, values [][]byte) error {
		d, err := r.graphOf(at, values, t.roles[2])
		if err != nil {
			return err
		}
		if err := r.setGraphRow(d, ofGraph, values); err != nil && r.several {
			return err
		} else if err != nil {
			return fmt.Errorf(`%w: a file of several graphs needs a column "graph"`, err)
		}
		from, to := values[t.roles[0]], values[t.roles[1]]
		switch {
		case len(from) > 0 && len(to) > 0:
			return r.addEdge(d, at, from, to, ofEdge, values)
		case len(to) > 0 || hasValue(ofEdge, values):
			return errors.New("the edge lacks its source or its target")
		case len(from) > 0:
			r.loneNodes++
			_, err = r.nodeOf(d, from)
		case !hasValue(ofGraph, values):
			err = errors.New("the row has neither a node nor a label: delete it, or list a graph without nodes in graphs.csv")
		}
		return err
	})
	r.noteAssumptions()
	return err
}

func (r *csvReader) addEdge(d *draft, at place, from, to []byte, bound []boundColumn, values [][]byte) error {
	u, err := r.nodeOf(d, from)
	if err != nil {
		return err
	}
	v, err := r.nodeOf(d, to)
	if err != nil {
		return err
	}
	row := r.edges.addRow(at)
	d.arcs = append(d.arcs, arc{u, v, row})
	return r.edges.setRow(row, bound, values)
}

// nodeOf returns a node's number. An edge may add a node, unless nodes have features.
func (r *csvReader) nodeOf(d *draft, id []byte) (int32, error) {
	if v, known := d.numbers[idKey(string(id))]; known {
		return v, nil
	}
	if len(r.nodes.columns) > 0 {
		return 0, fmt.Errorf("node %s of graph %s has no row in %s", quote(id), quote([]byte(d.name)), r.nodeFile.name)
	}
	r.unlistedNodes++
	return int32(len(d.nodeNames)), d.addNode(string(id), 0)
}

func (r *csvReader) noteAssumptions() {
	if r.loneNodes > 0 {
		r.note("Read %s without a target as naming a node alone.", counted(r.loneNodes, "row"))
	}
	if r.unlistedNodes > 0 && r.nodeFile != nil {
		r.note("Added %s that only the edges name, and %s does not.", counted(r.unlistedNodes, "node"), r.nodeFile.name)
	}
	var empty []string
	for _, d := range r.drafts {
		if len(d.nodeNames) == 0 {
			empty = append(empty, d.name)
		}
	}
	if len(empty) > 0 {
		r.note("Found no nodes for %s: %s.", counted(len(empty), "graph"), quoteAll(empty))
	}
	r.directed = slices.ContainsFunc(r.edges.columns, func(c *column) bool {
		return c.holdsDirections() && slices.ContainsFunc(c.values, isDirected)
	})
}

// dropCopiesOfClasses ignores a column "label" of nodes or edges that repeats each graph's class, since it would give the answer away.
func (r *csvReader) dropCopiesOfClasses() {
	i := slices.IndexFunc(r.graphs.columns, (*column).holdsClasses)
	if i < 0 {
		return
	}
	classes := r.graphs.columns[i].values
	drop := func(s *sheet, differs func(d *draft, other func(row int32) bool) bool) {
		for _, c := range s.columns {
			if c.stated == unstated && c.holdsClasses() && len(c.values) > 0 && !slices.ContainsFunc(r.drafts, func(d *draft) bool {
				return differs(d, func(row int32) bool { return int(d.row) >= len(classes) || c.values[row] != classes[d.row] })
			}) {
				c.stated = ignored
			}
		}
	}
	drop(&r.nodes, func(d *draft, other func(int32) bool) bool { return slices.ContainsFunc(d.nodeRows, other) })
	drop(&r.edges, func(d *draft, other func(int32) bool) bool {
		return slices.ContainsFunc(d.arcs, func(a arc) bool { return other(a.row) })
	})
}
