package learn

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"
)

// WriteCSV writes a model's predictions with the columns graph, prediction and p_CLASS
// for each class; or, for numeric targets, graph and each target's name.
//
// A name or label that a spreadsheet would run as a formula, such as =1+1, gets a
// leading apostrophe. Plain numbers such as -1 stay as they are.
func WriteCSV(w io.Writer, model Model, predictions []Prediction) error {
	header, classes := []string{"graph"}, model.Classes()
	if classes != nil {
		header = append(header, "prediction")
	}
	for _, class := range classes {
		header = append(header, "p_"+class)
	}
	for _, target := range model.Targets() {
		header = append(header, asText(target))
	}
	rows := [][]string{header}
	for _, p := range predictions {
		row := []string{asText(p.Graph)}
		if classes != nil {
			row = append(row, asText(p.Label))
		}
		for _, value := range slices.Concat(p.Probabilities, p.Values) {
			row = append(row, strconv.FormatFloat(value, 'g', 7, 64))
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func asText(cell string) string {
	start := strings.TrimLeft(cell, " ")
	if start == "" || !strings.ContainsAny(start[:1], "=+-@\t\r") {
		return cell
	}
	if _, err := strconv.ParseFloat(cell, 64); err == nil && strings.Trim(cell, "+-.0123456789eE") == "" {
		return cell
	}
	return "'" + cell
}
