// Package rng derives independent random streams from a seed. Nothing in
// graphnb keeps random state: each use names its stream and its position.
package rng

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
)

// New returns the generator for one purpose and position, such as (seed, "step", 120).
func New(seed uint64, purpose string, position ...uint64) *rand.Rand {
	key := binary.LittleEndian.AppendUint64(make([]byte, 0, 64), seed)
	for _, p := range position {
		key = binary.LittleEndian.AppendUint64(key, p)
	}
	sum := sha256.Sum256(append(key, purpose...))
	return rand.New(rand.NewPCG(binary.LittleEndian.Uint64(sum[:8]), binary.LittleEndian.Uint64(sum[8:])))
}
