package botlog

import (
	"bytes"
	"math"
	"strconv"
	"time"
)

func (p *parser) setTime(e *entry, stamp []byte) bool {
	if step, ok := clockStep(p.stamp, stamp); ok && !p.time.IsZero() {
		p.time = p.time.Add(step)
	} else if p.time = parseTime(string(stamp)); p.time.Year() < 1990 || p.time.Year() >= 2200 {
		p.time = time.Time{}
	}
	p.stamp, e.time = append(p.stamp[:0], stamp...), p.time
	return !p.time.IsZero()
}

// clockStep returns the time from one stamp to another, if they differ in
// nothing but the HH:MM:SS that follows the date.
func clockStep(from, to []byte) (time.Duration, bool) {
	start := len("2006-01-02T")
	if len(from) > 2 && from[2] == '/' {
		start = len("02/Jan/2006:")
	}
	end := start + len(time.TimeOnly)
	if len(from) < end || len(to) < end || !bytes.Equal(from[:start], to[:start]) || !bytes.Equal(from[end:], to[end:]) {
		return 0, false
	}
	a, b := clock(from[start:end]), clock(to[start:end])
	return time.Duration(b-a) * time.Second, a >= 0 && b >= 0
}

// clock returns the seconds in HH:MM:SS, or -1.
func clock(text []byte) (seconds int) {
	for i, limit := range [...]int{24, 60, 60} {
		tens, ones := int(text[3*i]-'0'), int(text[3*i+1]-'0')
		if ones > 9 || 10*tens+ones >= limit || i > 0 && text[3*i-1] != ':' {
			return -1
		}
		seconds = 60*seconds + 10*tens + ones
	}
	return seconds
}

// parseTime returns the zero time for what it cannot read.
func parseTime(stamp string) (t time.Time) {
	switch {
	case len(stamp) < 10:
	case stamp[2] == '/':
		t, _ = time.Parse("02/Jan/2006:15:04:05 -0700", stamp)
	case stamp[4] == '-', stamp[4] == '/':
		// The second and the last are Caddy's "iso8601" and "wall".
		for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04:05Z0700", time.DateTime + "Z07:00", time.DateTime, "2006/01/02 15:04:05"} {
			if t, _ = time.Parse(layout, stamp); !t.IsZero() {
				break
			}
		}
	default:
		seconds, _ := strconv.ParseFloat(stamp, 64)
		for seconds > 1e11 && seconds < 1e20 { // in thousandths, or finer
			seconds /= 1000
		}
		if seconds > 0 && seconds <= 1e11 {
			t = time.UnixMilli(int64(math.Round(seconds * 1000))).UTC()
		}
	}
	return t
}
