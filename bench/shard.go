package bench

import (
	"cmp"
	"slices"
)

// shard returns part number (from 1) of count parts of about equal cost, in the runs' order. Runs that share
// a model stay together. The division ignores what is recorded, so every machine makes the same one.
func shard(runs []run, number, count int) []run {
	var models []string
	costs := map[string]float64{}
	for _, r := range runs {
		if costs[r.training()] == 0 {
			models = append(models, r.training())
		}
		costs[r.training()] += r.cost
	}
	slices.SortStableFunc(models, func(a, b string) int { return cmp.Compare(costs[b], costs[a]) })
	loads, parts := make([]float64, min(count, len(models))), map[string]int{}
	for _, model := range models { // the dearest first, each to the part that has least
		part := slices.Index(loads, slices.Min(loads))
		parts[model], loads[part] = part+1, loads[part]+costs[model]
	}
	return slices.DeleteFunc(slices.Clone(runs), func(r run) bool { return parts[r.training()] != number })
}
