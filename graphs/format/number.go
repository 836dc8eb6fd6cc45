package format

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// looksNumeric also holds for "5%", "$5" and "NaN", which must not pass for categories.
func looksNumeric(value string) bool {
	value = strings.TrimLeftFunc(value, func(r rune) bool { return strings.ContainsRune("+-−.,( ", r) || unicode.Is(unicode.Sc, r) })
	return value != "" && '0' <= value[0] && value[0] <= '9' ||
		strings.EqualFold(value, "nan") || strings.EqualFold(value, "inf") || strings.EqualFold(value, "infinity")
}

// grouped matches a number whose one mark may be a decimal one, or may group thousands.
var grouped = regexp.MustCompile(`^(\+|-|−)?[1-9][0-9]{0,2}[.,][0-9]{3}$`)

// markOf returns the first row that has the mark, or -1, and whether some row shows that it is a decimal mark.
func markOf(values []string, mark string) (first int, decimal bool) {
	first = slices.IndexFunc(values, func(value string) bool { return strings.Contains(value, mark) && looksNumeric(value) })
	return first, first >= 0 && slices.ContainsFunc(values[first:], func(value string) bool {
		return strings.Contains(value, mark) && looksNumeric(value) && !grouped.MatchString(value)
	})
}

// parseDecimal reads a finite number with the given decimal mark.
func parseDecimal(value, mark string) (float64, error) {
	plain := strings.Replace(strings.Replace(value, "−", "-", 1), mark, ".", 1)
	if x, err := parseNumber([]byte(plain)); err == nil {
		return x, nil
	}
	return parseNumber([]byte(value)) // for its error, which shows the value as it was written
}
