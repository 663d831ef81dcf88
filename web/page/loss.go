package page

// Loss is what one version of a page lacks that another has.
type Loss struct {
	Words      int      `json:"words"`          // words of the visible text that are gone
	TotalWords int      `json:"total_words"`    // words of the full version
	Text       []string `json:"text,omitempty"` // the first passages that are gone
	Links      int      `json:"links"`          // linked URLs that are gone
	TotalLinks int      `json:"total_links"`    // linked URLs of the full version
	URLs       []string `json:"urls,omitempty"` // the first of those that are gone
	Tags       []string `json:"tags,omitempty"` // gone or changed: title, description, canonical, robots, hreflang, h1, JSON-LD
}

// IsZero reports whether nothing is lost.
func (l Loss) IsZero() bool { return l.Words == 0 && l.Links == 0 && len(l.Tags) == 0 }
