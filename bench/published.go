package bench

import (
	_ "embed"
	"encoding/csv"
	"strconv"
	"strings"
	"sync"
)

//go:embed published.csv
var publishedCSV string

// quoted is a published figure, with the digits of its source.
type quoted struct {
	table, data, row, value, deviation string
	known                              bool
}

var publishedFigures = sync.OnceValue(func() (list []quoted) {
	reader := csv.NewReader(strings.NewReader(publishedCSV))
	reader.Comment = '#'
	rows, err := reader.ReadAll()
	if err != nil {
		panic(err) // the file is part of the source, and a test reads it
	}
	for _, r := range rows[1:] {
		list = append(list, quoted{r[0], r[1], r[2], r[3], r[4], true})
	}
	return list
})

func published(table, data, row string) quoted {
	for _, q := range publishedFigures() {
		if q.table == table && q.data == data && q.row == row {
			return q
		}
	}
	return quoted{}
}

// numbers gives 0 for what is not published.
func (q quoted) numbers() (value, deviation float64) {
	value, _ = strconv.ParseFloat(q.value, 64)
	deviation, _ = strconv.ParseFloat(q.deviation, 64)
	return value, deviation
}

func (q quoted) String() string {
	if q.deviation == "" {
		return q.value
	}
	return q.value + " ± " + q.deviation
}
