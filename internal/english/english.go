// Package english writes numbers as they stand in a sentence.
package english

import (
	"fmt"
	"strconv"
)

// Number writes n with commas between its thousands.
func Number[T int | int64](n T) string {
	s := strconv.FormatInt(int64(n), 10)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Count writes n and its noun, which gets an s unless n is 1.
func Count[T int | int64](n T, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Bytes writes a size in the unit that suits it.
func Bytes(n int64) string {
	size, unit := float64(n), ""
	for _, larger := range []string{"kB", "MB", "GB", "TB"} {
		if size < 1000 {
			break
		}
		size, unit = size/1000, larger
	}
	if unit == "" {
		return Count(n, "byte")
	}
	return fmt.Sprintf("%.1f %s", size, unit)
}
