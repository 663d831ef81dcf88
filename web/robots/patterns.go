package robots

import (
	"path"
	"slices"
	"strings"
)

// patternsFor returns the Allow patterns that may be proposed for t, best first.
func patternsFor(t *block) []string {
	file, query, hasQuery := strings.Cut(t.path, "?")
	ext := path.Ext(file)
	end := "$" // without an end, ".js" would free ".json" and ".jsp" too
	if hasQuery {
		end = "?"
	}

	// Stay inside what the rule blocks, and never open all of it.
	area := before(t.rule.Pattern, "*$")
	var kinds, folders []string
	for dir := file; strings.Contains(dir, "/"); {
		dir = dir[:strings.LastIndexByte(dir, '/')]
		folder := dir + "/"
		if !strings.HasPrefix(folder, area) {
			break
		}
		kinds = append(kinds, folder+"*"+ext+end, folder+"*"+ext)
		endpoints := ext == "" && strings.Count(dir, "/") > 1 // such as /api/products/
		if dir != "" && len(dir) > len(area) && (holdsAssets(path.Base(dir)) || endpoints) {
			folders = append(folders, folder)
		}
	}

	exact := t.path + "$"
	switch {
	case isStatic(ext): // the kind comes first, as builds rename these files
		return slices.Concat(kinds, []string{file + end, file, exact}, folders)
	case isData(ext): // the file comes first, as its neighbours may be private
		return slices.Concat([]string{file + end, file, exact}, kinds, folders)
	}
	var patterns []string
	if stable := stablePart(query); stable != "" {
		patterns = append(patterns, file+"?"+stable)
	}
	patterns = append(patterns, exact)
	if name, _, ok := strings.Cut(query, "="); ok && ext == "" && file != "/" {
		patterns = append(patterns, file+"?"+name+"=")
	}
	return append(patterns, folders...)
}

// stablePart returns a query up to its first value with a digit in it, which is
// taken for a version, a time or an id. It returns "" if there is none.
func stablePart(query string) string {
	start := 0
	for param := range strings.SplitSeq(query, "&") {
		if name, value, _ := strings.Cut(param, "="); strings.ContainsAny(value, "0123456789") {
			return query[:start+len(name)+1]
		}
		start += len(param) + 1
	}
	return ""
}

// lengthen adds n stars to a pattern, where they change its meaning least.
// The longer of two rules wins, and stars count.
func lengthen(pattern string, n int) string {
	at := strings.IndexByte(pattern, '*')
	switch {
	case at >= 0:
	case strings.HasSuffix(pattern, "$"):
		at = strings.LastIndexByte(before(pattern, "?"), '/') + 1
	default:
		at = len(pattern)
	}
	return pattern[:at] + strings.Repeat("*", n) + pattern[at:]
}

func isStatic(ext string) bool {
	switch strings.ToLower(ext) {
	case ".js", ".mjs", ".css", ".wasm", ".woff", ".woff2", ".ttf", ".otf", ".eot",
		".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg", ".ico", ".mp4", ".webm":
		return true
	}
	return false
}

func isData(ext string) bool {
	switch strings.ToLower(ext) {
	case ".json", ".xml", ".md", ".txt", ".csv", ".yaml", ".yml", ".webmanifest":
		return true
	}
	return false
}

// holdsAssets reports whether a folder of that name is unlikely to hold pages.
func holdsAssets(name string) bool {
	switch strings.ToLower(name) {
	case "assets", "static", "dist", "chunks", "bundles", "js", "javascript", "javascripts", "css", "stylesheets",
		"img", "images", "icons", "fonts":
		return true
	}
	return false
}
