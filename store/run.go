package store

import (
	"slices"
	"time"

	"github.com/tiptoe-crawler/tiptoe/web/page"
	"github.com/tiptoe-crawler/tiptoe/web/robots"
	"github.com/tiptoe-crawler/tiptoe/web/urls"
	"github.com/tiptoe-crawler/tiptoe/web/visit"
)

// Run describes one crawl of the site, however often it was interrupted.
type Run struct {
	Number   int      `json:"number"`
	Version  string   `json:"version"` // of tiptoe
	Settings Settings `json:"settings"`
	// Origins are the site's own: those of the seeds, then the twins that
	// seeds redirect to.
	Origins []string `json:"origins"`

	Started  time.Time     `json:"started"`
	Finished time.Time     `json:"finished,omitzero"`   // zero until the run has ended
	Elapsed  time.Duration `json:"elapsed"`             // spent crawling
	CutShort string        `json:"cut_short,omitempty"` // the limit that ended it, such as "--max-pages 50"
	Pages    int           `json:"pages"`               // requested so far, redirects aside
	Load     visit.Load    `json:"load"`

	Browser     string       `json:"browser,omitempty"`
	CertExpires time.Time    `json:"cert_expires,omitzero"` // of the start page's certificate
	LoginWall   string       `json:"login_wall,omitempty"`  // the login page that the start page led to
	SetAside    []string     `json:"set_aside,omitempty"`   // X-Robots-Tag values left out of the records
	Probes      []Probe      `json:"probes,omitempty"`
	Comparisons []Comparison `json:"comparisons,omitempty"`
}

// Owns reports whether url is on one of the site's own origins.
func (r *Run) Owns(url string) bool { return slices.Contains(r.Origins, urls.Origin(url)) }

// OnDomain reports whether url shares a registrable domain with the site, whose
// owner can then have its robots.txt changed. Another port of this machine is
// another site.
func (r *Run) OnDomain(url string) bool {
	return r.Owns(url) || !urls.IsLocal(url) &&
		slices.ContainsFunc(r.Origins, func(origin string) bool { return urls.SameSite(origin, url) })
}

// Settings are the choices that decide a run's results. An interrupted run
// continues only under the same ones. They hold no secret.
type Settings struct {
	Seeds    []string `json:"seeds"`            // of a list, only the first
	List     string   `json:"list,omitempty"`   // a digest of the list, when the run follows no links
	Folder   string   `json:"folder,omitempty"` // the build folder, when that was the target
	From     string   `json:"from,omitempty"`   // the stand-in's URL or folder
	Sitemaps []string `json:"sitemaps,omitempty"`
	// StandIns maps further origins to their stand-ins.
	StandIns map[string]string `json:"stand_ins,omitempty"`

	Bot         string `json:"bot"`
	BotAgent    bool   `json:"bot_agent,omitempty"`
	Robots      string `json:"robots"`                // obey, bot or ignore
	RobotsFile  string `json:"robots_file,omitempty"` // a digest of the user's file
	Credentials string `json:"credentials,omitempty"` // a slow, salted digest

	Render       bool `json:"render,omitempty"`
	Compare      bool `json:"compare,omitempty"`
	AllowPost    bool `json:"allow_post,omitempty"`
	External     bool `json:"external,omitempty"`
	NoThirdParty bool `json:"no_third_party,omitempty"`
	SetAside     bool `json:"set_aside,omitempty"` // of a blanket X-Robots-Tag

	MaxDepth *int     `json:"max_depth,omitempty"`
	Include  []string `json:"include,omitempty"`
	Exclude  []string `json:"exclude,omitempty"`
}

// ProbeKind is the question that a probe asks.
type ProbeKind string

// The kinds of probe.
const (
	ProbeMissing ProbeKind = "missing" // a path that cannot exist
	ProbeTwin    ProbeKind = "twin"    // a page's path on a www or http twin
	ProbeAgent   ProbeKind = "agent"   // the start page under tiptoe's own User-Agent
)

// Probe is a request made to learn about the site, not to record a page.
type Probe struct {
	Kind ProbeKind `json:"kind"`
	// Hops starts with the URL asked for. It ends at an answer that is no
	// redirect, or with the run's own record of a URL that it redirects to.
	Hops []Hop `json:"hops"`
}

// Hop is one answer to a probe.
type Hop struct {
	URL        string      `json:"url"`
	State      visit.State `json:"state"`
	Reason     string      `json:"reason,omitempty"`
	Status     int         `json:"status,omitempty"`
	RedirectTo string      `json:"redirect_to,omitempty"`
	Challenge  string      `json:"challenge,omitempty"`
	// The rest describes an HTML answer, as in page.Facts.
	Title    string `json:"title,omitempty"`
	Words    int    `json:"words,omitempty"`
	TextHash uint64 `json:"text_hash,omitempty"`
	SimHash  uint64 `json:"sim_hash,omitempty"`
}

// Hop describes a visit to url as a probe's answer. facts may be nil.
func (v *Visit) Hop(url string, facts *page.Facts) Hop {
	hop := Hop{URL: url, State: v.State, Reason: v.Reason, Status: v.Status, RedirectTo: v.RedirectTo, Challenge: v.Challenge}
	if facts != nil {
		hop.Title, hop.Words, hop.TextHash, hop.SimHash = facts.Title, facts.Words, facts.TextHash, facts.SimHash
	}
	return hop
}

// Comparison is one page rendered as the bot and as a visitor, who loads what
// robots.txt blocks. It is a sample of the pages that share its blocking rules.
type Comparison struct {
	URL    string        `json:"url"`
	Pages  int           `json:"pages"`  // how many share those rules
	Blocks []visit.Block `json:"blocks"` // every blocked resource that the visitor loaded
	Error  string        `json:"error,omitempty"`
	// Withheld lists what tiptoe itself kept from a render, which makes the
	// comparison inconclusive.
	Withheld []string `json:"withheld,omitempty"`

	Loss        Cost   `json:"loss"`
	BotShot     string `json:"bot_shot,omitempty"` // see Store.Screenshot
	VisitorShot string `json:"visitor_shot,omitempty"`
	// Rules has the cost of each blocking line by itself, when there are several.
	Rules []RuleCost `json:"rules,omitempty"`

	// Fixes mends each robots.txt of the site, by its URL. Fixed is what the
	// bot still loses when it renders under them.
	Fixes     map[string]robots.Fix `json:"fixes,omitempty"`
	Fixed     *Cost                 `json:"fixed,omitempty"`
	FixedShot string                `json:"fixed_shot,omitempty"`
}

// CostOf returns what the page loses to one robots.txt line, or nil if the
// comparison does not show that.
func (c *Comparison) CostOf(robotsURL string, line int) *Cost {
	if c.Error != "" || len(c.Withheld) > 0 {
		return nil
	}
	for i, r := range c.Rules {
		if r.RobotsURL == robotsURL && r.Line == line {
			return &c.Rules[i].Cost
		}
	}
	for _, b := range c.Blocks {
		if len(c.Rules) == 0 && b.RobotsURL == robotsURL && b.Line == line {
			return &c.Loss
		}
	}
	return nil
}

// Cost is what a render lacks that the visitor's has.
type Cost struct {
	page.Loss

	Pixels float64 `json:"pixels"` // the share that differs, from 0 to 1
}

// IsFree reports whether nothing at all is lost, in content or in looks.
func (c Cost) IsFree() bool { return c.IsZero() && c.Pixels == 0 }

// RuleCost is what a page loses to one robots.txt line.
type RuleCost struct {
	RobotsURL string `json:"robots_url"`
	Line      int    `json:"line"`
	Cost      Cost   `json:"cost"`
}
