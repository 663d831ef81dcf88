package traffic

import (
	"strconv"
	"strings"
	"unicode"
)

// plain rewrites a number of any locale with ASCII digits, and "." or "," for
// its marks. It drops the spaces and apostrophes that group digits.
func plain(cell string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsDigit(r):
			zero := r
			for unicode.IsDigit(zero-1) && r-zero < 9 { // each script's digits run from 0 to 9
				zero--
			}
			return '0' + r - zero
		case r == '٫', r == '．':
			return '.'
		case r == '٪', r == '％':
			return '%'
		case r == '٬', r == '\'', r == '’', unicode.IsSpace(r), unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, cell)
}

func isPercent(cell string) bool { return isNumber(cell) && strings.Contains(plain(cell), "%") }

func isNumber(cell string) bool {
	s := strings.Trim(plain(cell), "%")
	return strings.Trim(s, ".,") != "" && strings.Trim(s, "0123456789.,") == ""
}

func isBlank(s string) bool { return s == "" || s == "-" }

// parseCount reads a whole number. That settles what "1.234" means: a mark
// before three digits groups them, and a fraction can only be zeros.
func parseCount(cell string) (int, bool) {
	s := plain(cell)
	if isBlank(s) {
		return 0, true
	}
	groups := strings.Split(strings.ReplaceAll(s, ",", "."), ".")
	if last := groups[len(groups)-1]; len(groups) > 1 && len(last) != 3 && strings.Trim(last, "0") == "" {
		groups = groups[:len(groups)-1]
	}
	if len(groups) > 1 && (len(groups[len(groups)-1]) != 3 || strings.TrimLeft(groups[0], "0") == "") {
		return 0, false
	}
	n, err := strconv.ParseUint(strings.Join(groups, ""), 10, 40)
	return int(n), err == nil
}

// parseDecimal reads a position or a share. Neither reaches the thousands, so
// either mark begins a fraction.
func parseDecimal(cell string) (float64, bool) {
	s := plain(cell)
	if isBlank(s) {
		return 0, true
	}
	n, err := strconv.ParseFloat(strings.Replace(s, ",", ".", 1), 64)
	return n, err == nil && n >= 0 && n <= 2000 // beyond, it is a spreadsheet's serial number for a date
}
