package audit

import "cmp"

// String gives a line such as "301 https://example.com/old".
func (h Hop) String() string {
	line := cmp.Or(h.Status.String(), "---") + " " + h.URL
	switch {
	case h.BlockedBy != nil:
		return line + " (" + h.BlockedBy.String() + ")"
	case h.Status == 0:
		return line + " (" + string(h.State) + ")"
	}
	return line
}
