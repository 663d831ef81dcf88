package robots_test

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"github.com/tiptoe-crawler/tiptoe/web/bots"
	"github.com/tiptoe-crawler/tiptoe/web/robots"
	"github.com/tiptoe-crawler/tiptoe/web/urls"
)

func mend(body string, free, keep []string) robots.Fix {
	return robots.Mend([]byte(body), bots.Lookup(""), free, keep)
}

func TestMend(t *testing.T) {
	for _, c := range []struct{ name, rules, free, keep, want string }{
		{"nothing blocked", "Disallow: /cart/", "/a.js", "", ""},
		{"one kind", "Disallow: /app/", "/app/a.js /app/lib/b.js", "", "/app/*.js$"},
		{"versions", "Disallow: /app/", "/app/a.js?v=1 /app/b.js?v=2", "", "/app/*.js?"},
		{"asset folder", "Disallow: /app/", "/app/static/a.js /app/static/b.css", "/app/login", "/app/static/"},
		{"a neighbour stays blocked", "Disallow: /app/", "/app/a.js /app/b.js", "/app/c.js", "/app/a.js$ /app/b.js$"},
		{"data", "Disallow: /api/", "/api/teas.json", "", "/api/teas.json$"},
		{"endpoint", "Disallow: /wp-admin/", "/wp-admin/admin-ajax.php?action=list&t=17", "", "/wp-admin/admin-ajax.php?action=list&t="},
		{"other rules hold", "Disallow: /a/\nDisallow: /a/b/", "/a/x.js", "", "/a/x.js$"},
		{"the rule names the file", "Disallow: /js/chat.js", "/js/chat.js", "", "/js/chat.js$"},
	} {
		fix := mend(star+c.rules, onSite(c.free), onSite(c.keep))
		if got := strings.ReplaceAll(strings.Join(fix.Lines, " "), "Allow: ", ""); got != c.want || len(fix.Unfreed) > 0 {
			t.Errorf("%s: got %q, unfreed %q; want %q", c.name, got, fix.Unfreed, c.want)
		}
	}
}

func TestMendEditsTheBotsGroup(t *testing.T) {
	const above = "User-agent: *\r\nDisallow: /js/\r\n\r\nUser-agent: Googlebot\r\n"
	fix := mend(above+"Disallow: /js/", onSite("/js/a.js"), nil)
	const diff = "--- a/robots.txt\n+++ b/robots.txt\n@@ -2,4 +2,5 @@\n Disallow: /js/\r\n \r\n User-agent: Googlebot\r\n" +
		"+Allow: /js/*.js$\r\n Disallow: /js/\n\\ No newline at end of file\n"
	if fix.Body != above+"Allow: /js/*.js$\r\nDisallow: /js/" || fix.Diff != diff {
		t.Errorf("got %q\n%q", fix.Body, fix.Diff)
	}
}

func TestMendNeverPushesARulePastTheLimit(t *testing.T) {
	const first, last = star + "Disallow: /js/\n", "Disallow: /cart/\n"
	body := first + strings.Repeat("\n", robots.MaxSize-len(first+last)) + last
	if fix := mend(body, onSite("/js/a.js"), nil); fix.Body != body || len(fix.Unfreed) != 1 {
		t.Errorf("got %q, unfreed %q", fix.Lines, fix.Unfreed)
	}
}

// checkMend holds a fix to its promises, and returns it.
func checkMend(t rapid.TB, body string, free, keep []string) robots.Fix {
	fix := mend(body, free, keep)
	old, mended := rulesFor(body, ""), rulesFor(fix.Body, "")
	for _, url := range free {
		if mended.Check(url).Allowed == slices.Contains(fix.Unfreed, url) || old.Check(url).Allowed && !mended.Check(url).Allowed {
			t.Fatalf("%s: %v, after %+v", url, mended.Check(url), fix)
		}
	}
	for _, url := range keep {
		if old.Check(url).Allowed != mended.Check(url).Allowed {
			t.Fatalf("%s changed: %+v", url, fix)
		}
	}
	if len(mended.List()) != len(old.List())+len(fix.Lines) {
		t.Fatalf("rules were lost or went to another group: %+v", fix)
	}
	return fix
}

func TestMendFreesAllWithNoLineToSpare(t *testing.T) {
	rule := rapid.StringMatching(`Disallow: /(a/|b/|js/|\*){0,3}(x|\.js|\.js\$|\?)?|Allow: /(a/|b/|js/){1,3}`)
	paths := rapid.SliceOfN(rapid.StringMatching(`/(a/|b/|js/){0,3}[xy](\.js|\.css|\.json|\.php)?(\?v=[12])?`), 0, 8)
	rapid.Check(t, func(t *rapid.T) {
		body := star + strings.Join(rapid.SliceOfN(rule, 1, 6).Draw(t, "rules"), "\n")
		free := onSite(strings.Join(paths.Draw(t, "free"), " "))
		keep := onSite(strings.Join(paths.Draw(t, "keep"), " "))
		keep = slices.DeleteFunc(keep, func(url string) bool { return slices.Contains(free, url) })
		fix := checkMend(t, body, free, keep)
		if len(fix.Unfreed) > 0 && len(keep) == 0 {
			t.Fatalf("nothing stood in the way: %+v", fix)
		}
		for _, line := range fix.Lines {
			without := rulesFor(strings.Replace(fix.Body, line+"\n", "", 1), "")
			if !slices.ContainsFunc(free, func(url string) bool { return !without.Check(url).Allowed }) {
				t.Fatalf("%q is needless: %+v", line, fix)
			}
		}
	})
}

func FuzzRobots(f *testing.F) {
	f.Add(star+"Disallow: /a/\nAllow: /a/index.html\nCrawl-delay: 1\nUser-agent: b", "a/b.js?v=1", "a/c")
	f.Add("\ufeff"+star+"Disallow: /*.js$\rUser-agent: googlebot\r\nDisallow /é*\nSitemap: x", "é/x.json", "é")
	f.Fuzz(func(t *testing.T, body, free, keep string) {
		for _, p := range robots.Parse([]byte(body)).Lint(bots.Lookup("")) {
			if strings.ContainsFunc(p.Message+p.Fix, unicode.IsControl) {
				t.Errorf("unsafe to print: %#v", p)
			}
		}
		free, _ = urls.Parse(site + "/" + free)
		keep, _ = urls.Parse(site + "/" + keep)
		rules := rulesFor(body, "")
		if matched := slices.ContainsFunc(rules.List(), func(r robots.Rule) bool { return r.Matches(free) }); matched != (rules.Check(free).Line > 0) {
			t.Errorf("the index and the list disagree on %s", free)
		}
		checkMend(t, body, []string{free}, []string{keep})
	})
}
