package page

import (
	"iter"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

const nbsp = "\u00A0"

// A textBuffer holds text with one space for each run of white space, no-break
// spaces and control characters. It never starts with one.
type textBuffer []byte

func (t *textBuffer) space() {
	if b := *t; len(b) > 0 && b[len(b)-1] != ' ' {
		*t = append(b, ' ')
	}
}

// write adds s, decoding its character references if entities is set.
func (t *textBuffer) write(s string, entities bool) {
	for {
		switch s = s[t.writePlain(s):]; {
		case s == "":
			return
		case strings.HasPrefix(s, nbsp):
			t.space()
			s = s[len(nbsp):]
		case s[0] == '&' && entities:
			decoded, n := entity(s, false)
			t.write(decoded, false)
			s = s[n:]
		default:
			*t, s = append(*t, s[0]), s[1:]
		}
	}
}

// writePlain adds s up to the first byte that may start a character reference
// or a no-break space, and returns how far that is.
func (t *textBuffer) writePlain(s string) int {
	n := len(*t)
	b := slices.Grow(*t, len(s))[:n+len(s)]
	last := byte(' ')
	if n > 0 {
		last = b[n-1]
	}
	i := 0
	for ; i < len(s) && s[i] != '&' && s[i] != nbsp[0]; i++ {
		c := max(s[i], ' ')
		b[n] = c
		if c != ' ' || last != ' ' {
			n++
		}
		last = c
	}
	*t = b[:n]
	return i
}

// since returns the text from start on, without outer spaces. It is no copy.
func (t textBuffer) since(start int) string { return trimURL(view(t[start:])) }

// tidy returns a copy of s with its spaces collapsed, of at most limit bytes.
func tidy(s string, entities bool, limit int) string {
	var room [128]byte
	t := textBuffer(room[:0])
	t.write(s, entities)
	return keep(t.since(0), limit)
}

// keep returns a copy of at most limit bytes of s.
func keep(s string, limit int) string { return strings.Clone(trimURL(clip(s, limit))) }

// clip cuts s between two characters, to at most limit bytes.
func clip(s string, limit int) string {
	if len(s) <= limit || limit < 0 {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit]
}

// digest sets the facts that stand for the visible text.
func (f *Facts) digest(text string) {
	if text == "" {
		return
	}
	f.TextHash = xxhash.Sum64String(text)
	f.Words, f.SimHash = simHash(text)
	f.Excerpt = keep(text, maxExcerpt)
	for _, filler := range [...]string{"Lorem ipsum", "Lorem Ipsum", "LOREM IPSUM", "lorem ipsum"} {
		if strings.Contains(text, filler) {
			f.Placeholder = "lorem ipsum"
		}
	}
}

// words yields the words of a textBuffer's text. In scripts that are written
// without spaces, each character counts as one.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			n := wordLength(text)
			if !yield(text[:n]) {
				return
			}
			text = strings.TrimPrefix(text[n:], " ")
		}
	}
}

func wordLength(text string) int {
	for i := range len(text) {
		if c := text[i]; c == ' ' {
			return i
		} else if c >= 0xE0 {
			if r, size := utf8.DecodeRuneInString(text[i:]); isUnspaced(r) {
				if i == 0 {
					return size
				}
				return i
			}
		}
	}
	return len(text)
}

// isUnspaced has fixed ranges, so that hashes outlast versions of Unicode.
func isUnspaced(r rune) bool {
	return 0x0E00 <= r && r <= 0x0EFF || // Thai, Lao
		0x3040 <= r && r <= 0x30FF || // kana
		0x3400 <= r && r <= 0x9FFF // Han
}

// simHash counts the words of a text and returns Charikar's fingerprint of its
// pairs of words: each bit is the majority vote of that bit of their hashes.
func simHash(text string) (count int, hash uint64) {
	var (
		votes    ballot
		previous uint64
		recent   [1024]uint32 // keeps a pair that fills a table from outvoting the rest
	)
	for word := range words(text) {
		count++
		h := xxhash.Sum64String(word)
		pair := (h ^ bits.RotateLeft64(previous, 21)) * 0x9E3779B97F4A7C15
		pair ^= pair >> 32
		if slot := &recent[pair>>54]; *slot != uint32(pair) {
			*slot = uint32(pair)
			votes.add(pair)
		}
		previous = h
	}
	return count, votes.majority()
}

// A ballot counts how often each of 64 bits is set. It adds eight counters at
// a time, as the bytes of a word, and moves them to totals before they overflow.
type ballot struct {
	n      int
	lanes  [8]uint64
	totals [64]int
}

func (b *ballot) add(h uint64) {
	for i := range b.lanes {
		b.lanes[i] += h & 0x0101010101010101
		h >>= 1
	}
	if b.n++; b.n%255 == 0 {
		b.flush()
	}
}

func (b *ballot) flush() {
	for bit := range b.totals {
		b.totals[bit] += int(b.lanes[bit%8] >> (bit &^ 7) & 0xFF)
	}
	b.lanes = [8]uint64{}
}

func (b *ballot) majority() (hash uint64) {
	b.flush()
	for bit, n := range b.totals {
		if 2*n > b.n {
			hash |= 1 << bit
		}
	}
	return hash
}
