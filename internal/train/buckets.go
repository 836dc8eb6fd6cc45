package train

import (
	"maps"
	"math/rand/v2"
	"slices"
)

// Bucket returns the smallest of the ascending sizes that holds n, or 0 if none does.
// Each size costs a compilation, which is why graphs are padded to a few.
func Bucket(sizes []int, n int) int {
	if i, _ := slices.BinarySearch(sizes, n); i < len(sizes) {
		return sizes[i]
	}
	return 0
}

// Group returns the positions of the items in each bucket, given each item's bucket, by ascending bucket.
func Group(buckets []int) [][]int {
	members := map[int][]int{}
	for i, bucket := range buckets {
		members[bucket] = append(members[bucket], i)
	}
	var groups [][]int
	for _, bucket := range slices.Sorted(maps.Keys(members)) {
		groups = append(groups, members[bucket])
	}
	return groups
}

// Batches deals items into shuffled batches that do not mix buckets, given each item's bucket.
// A bucket's batches differ in length by at most one, and hold at most capacity(bucket) items.
func Batches(buckets []int, capacity func(bucket int) int, r *rand.Rand) [][]int {
	var batches [][]int
	for _, group := range Group(buckets) {
		r.Shuffle(len(group), func(i, j int) { group[i], group[j] = group[j], group[i] })
		most := capacity(buckets[group[0]])
		count := (len(group) + most - 1) / most
		for i := range count {
			batches = append(batches, group[i*len(group)/count:(i+1)*len(group)/count])
		}
	}
	r.Shuffle(len(batches), func(i, j int) { batches[i], batches[j] = batches[j], batches[i] })
	return batches
}
