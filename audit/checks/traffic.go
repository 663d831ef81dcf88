package checks

func trafficChecks() []*Check {
	return []*Check{{
		Name: "traffic-at-risk", Severity: Error, Site: trafficAtRisk,
		Title: "A page with search traffic cannot be indexed",
		Doc:   "With --traffic: a URL that search results showed is now broken, blocked by robots.txt or marked noindex, or redirects to one that is.",
		Fix:   "Restore the page, or redirect it with a 301 to its successor.",
	}}
}

func trafficAtRisk(p *Pass) {
	if len(p.Clicks) == 0 {
		return
	}
	allNoindex := isAllNoindex(p)
	for n, clicks := range p.Clicks {
		if why := fault(p, n, allNoindex); why != "" && n.Own {
			p.Report(n.URL, n, "").Say("%s was shown in search and got %s, but %s", n.URL, plural(clicks, "click"), why)
		}
	}
}
