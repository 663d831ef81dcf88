package sheet

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	// separators are in order of preference: the rarer in a cell, the earlier.
	separators = "\t;,|"
	// noSeparator keeps each line whole.
	noSeparator = '\x1f'
	// sampleBytes is how much of a file the guess rests on.
	sampleBytes = 256 << 10
)

// declaredSeparator reads Excel's "sep=;" line, and blanks it so that the
// other lines keep their numbers. It returns 0 if there is none.
func declaredSeparator(text string) (rune, string) {
	first, _, _ := strings.Cut(text, "\n")
	rest, ok := strings.CutPrefix(strings.ToLower(strings.TrimPrefix(first, `"`)), "sep=")
	if !ok || rest == "" || !strings.Contains(separators, rest[:1]) {
		return 0, text
	}
	return rune(rest[0]), text[len(first):]
}

// guessSeparator picks the separator that the file gives most evidence for.
// Counting would not do: URLs hold commas and semicolons too, and a plain list
// of them must stay whole.
func guessSeparator(text string, pairs bool) (rune, error) {
	if len(text) > sampleBytes {
		text = text[:strings.LastIndexByte(text[:sampleBytes], '\n')+1]
	}
	candidates := separators
	if pairs {
		candidates += " " // as in a server's configuration
	}
	best, most := noSeparator, 0
	var doubt error
	for _, sep := range candidates {
		e := weigh(text, sep, pairs)
		if score := e.score(); score > most {
			best, most = sep, score
		}
		if e.doubtful > 0 && e.unsplit == 0 {
			doubt = fmt.Errorf(`line %d: %q may part two columns or belong to the URL: `+
				`add a header row, such as "URL%[2]cNote" for two columns or "URL" for one`, e.doubtful, sep)
		}
	}
	if most > 0 {
		return best, nil
	}
	return noSeparator, doubt
}

// evidence is what the rows say about one separator.
type evidence struct {
	strong   int // from rows that make no sense unsplit
	weak     int // from rows that make sense either way
	unsplit  int // addresses, or their header, that stand alone on a line
	doubtful int // a line that may as well be one URL, or 0
}

func (e evidence) score() int {
	if e.strong == 0 && e.unsplit > 0 {
		return 0
	}
	return e.strong + e.weak
}

func weigh(text string, sep rune, pairs bool) evidence {
	var e evidence
	lines := strings.Split(text, "\n")
	rows, err := split(text, sep) // the wrong separator breaks on quotes, and so scores less
	if bad, ok := errors.AsType[*csv.ParseError](err); ok && sep != ' ' && strings.Contains(lines[bad.StartLine-1], string(sep)+`"`) {
		e.strong++ // the right one, in a file whose open quote must be reported
	}
	for _, row := range rows {
		line := strings.TrimFunc(lines[row.Line-1], isInvisible)
		addresses := row.addresses()
		oneURL := IsAddress(line) && !strings.ContainsAny(line, " \t\"") && row.Cells[len(row.Cells)-1] != ""
		switch {
		case row.isComment():
		case len(row.Cells) == 1:
			if addresses > 0 || isURLHeading(row.Cells[0]) {
				e.unsplit++
			}
		case sep == ' ':
			if addresses > 1 && !strings.ContainsAny(strings.TrimRight(line, ";"), separators) {
				e.strong++
			}
		case addresses == 0 && slices.ContainsFunc(row.Cells, isURLHeading):
			e.strong += len(row.Cells)
		case addresses == 0:
			e.weak++
		case !oneURL || pairs && addresses > 1:
			e.strong += 1 + addresses
		case addresses > 1:
			e.weak += 1 + addresses
		case e.doubtful == 0:
			e.doubtful = row.Line
		}
	}
	return e
}
