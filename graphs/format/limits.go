package format

import (
	"fmt"
	"io"
)

// The limits keep a small file from claiming much time or memory. docs/data.md states them.
const (
	maxCount         = 1_000_000_000 - 1 // any count or id, and the rows of a file; it fits an int32
	maxLine          = 16 << 20          // bytes
	maxColumns       = 100_000
	maxGraph6Nodes   = 14_000    // such a graph fits in a line
	maxEmptyGraphs   = 100_000   // graphs beyond one for each node
	maxUnlistedNodes = 1_000_000 // nodes that no line mentions
	maxFolderFiles   = 100_000
	maxFolderDepth   = 4
	maxSplitsBytes   = 256 << 20

	// Compressed data may unpack to unpackSlack + unpackRatio times its size, up to maxUnpacked.
	unpackSlack = 8 << 20
	unpackRatio = 200
	maxUnpacked = 16 << 30
)

func unpackLimit(packed int64) int64 {
	return min(unpackSlack+unpackRatio*packed, maxUnpacked)
}

var errUnpacksTooFar = fmt.Errorf("it unpacks to more than the limit of %d times its size, or %d GiB: unpack it first if it is sound", unpackRatio, maxUnpacked>>30)

func tooManyGraphs(claim extent, nodes int) error {
	return fmt.Errorf("%s claims %d graphs for %s: the limit is %d more graphs than nodes", claim.from.shown, claim.rows, counted(nodes, "node"), maxEmptyGraphs)
}

// counter counts the bytes that are read through it.
type counter struct {
	io.Reader
	n int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.n += int64(n)
	return n, err
}

// unpackGuard fails as soon as a decompressor has given too much for what it took.
type unpackGuard struct {
	packed, unpacked *counter
	limit            int64 // of the archive around it
}

func (g unpackGuard) Read(p []byte) (int, error) {
	if g.unpacked.n > min(unpackLimit(g.packed.n), g.limit) {
		return 0, errUnpacksTooFar
	}
	return g.unpacked.Read(p)
}
