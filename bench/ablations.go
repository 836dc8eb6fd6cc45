package bench

import "slices"

// Our defaults against the paper's method, one change at a time, at seed 0.

var ablationSets = []string{imdb, imdbDegree, proteins}

func ablationsOn(data string) []labelled {
	base := ourDefaults(data)
	base.seeds = 1
	changed := func(name, settings string) arm {
		a := base
		a.name, a.settings = name, settings
		return a
	}
	if data == imdbDegree { // the only set with an attribute, and otherwise the same graphs
		return []labelled{{"Our defaults", base}, {"No feature prior", changed("no-feature-prior", "feature_prior=false")}}
	}
	vote, rewired, cutoff := changed("vote", ""), changed("rewired", ""), "cutoff=128"
	vote.tests, rewired.rewired = []test{{name: plainTest, settings: "combine=vote"}}, true
	if data == proteins {
		cutoff = "cutoff=192"
	}
	list := []labelled{
		{"Our defaults", base},
		{"Random orders", changed("random-orders", "order=random")},
		{"The majority vote", vote},
		{"Fine-tuned after L_DEN", changed("fine-tuned", "pretrain=10")},
		{"The paper's cut-off", changed("cut-off", cutoff)},
		{"Edges rewired, degrees kept", rewired},
	}
	if data == proteins { // the other set has no features
		list = slices.Insert(list, 3, labelled{"Diffused features", changed("diffused", "features=diffused")})
	}
	return list
}

var ablations = experiment{
	name: "ablations",
	arms: each(slices.Concat(each(ablationSets, ablationsOn)...), func(a labelled) arm { return a.arm }),
	tables: func(r *Results) (tables []Table) {
		for _, data := range ablationSets {
			t := Table{
				Title: "One change at a time: accuracy on " + data + ", in percent", Header: []string{"Change", "Accuracy", "Against our defaults"},
				Note: "Seed 0. ± is the deviation over ten folds, and in the last column the standard error of the paired differences.",
			}
			list := ablationsOn(data)
			for i, a := range list {
				s, lead := r.scores(a.arm, plainTest), ""
				if i > 0 {
					lead = s.lead(r.scores(list[0].arm, plainTest))
				}
				t.Rows = append(t.Rows, []string{a.label, s.String(), lead})
			}
			tables = append(tables, t)
		}
		return tables
	},
}
