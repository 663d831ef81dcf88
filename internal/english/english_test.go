package english

import (
	"strings"
	"testing"
)

func TestNumbers(t *testing.T) {
	got := strings.Join([]string{Number(-123456), Count(1, "page"), Count(1234567, "page"), Bytes(999), Bytes(287_400_000)}, "; ")
	if want := "-123,456; 1 page; 1,234,567 pages; 999 bytes; 287.4 MB"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
