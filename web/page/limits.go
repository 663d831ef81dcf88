package page

// The limits of what is kept of one document. Past any of these, the rest of
// that kind is dropped and Facts.Truncated is set.
const (
	MaxLinks        = 50_000   // distinct linked URLs
	MaxResources    = 10_000   // distinct resources
	MaxAnchors      = 200_000  // ids, and again links with a fragment
	MaxDeclarations = 1000     // each of robots meta elements, canonicals and hreflang alternates
	MaxURLBytes     = 16 << 20 // all references together, each counted with its base URL
	MaxAttributes   = 512      // attributes of one element
	MaxNesting      = 64       // SVG and MathML inside each other; HTML elements may nest without limit
)

// The limits of texts and examples, which are cut without a mark.
const (
	maxField    = 2000 // bytes of a title, description, h1 or robots meta element
	maxExcerpt  = 300  // bytes of an excerpt, a link's text or an example
	maxExamples = 10
)

// add appends v to a list of f unless that holds limit items already.
func add[T any](f *Facts, list *[]T, v T, limit int) bool {
	if len(*list) >= limit {
		f.Truncated = true
		return false
	}
	*list = append(*list, v)
	return true
}
