package botlog

import (
	"bytes"
	"net/netip"
	"strings"
)

// frontRanges are the published addresses from which Cloudflare and Google's
// load balancers connect to the servers behind them, and shared private space.
const frontRanges = `
	173.245.48.0/20 103.21.244.0/22 103.22.200.0/22 103.31.4.0/22 141.101.64.0/18
	108.162.192.0/18 190.93.240.0/20 188.114.96.0/20 197.234.240.0/22 198.41.128.0/17
	162.158.0.0/15 104.16.0.0/13 104.24.0.0/14 172.64.0.0/13 131.0.72.0/22
	2400:cb00::/32 2606:4700::/32 2803:f800::/32 2405:b500::/32 2405:8100::/32
	2a06:98c0::/29 2c0f:f248::/32
	35.191.0.0/16 130.211.0.0/22
	100.64.0.0/10`

// A client is an address in a log. Lines that have none share one client.
type client struct {
	ip     netip.Addr
	proxy  bool      // it speaks for others, as far as the address alone can tell
	claims bool      // some hit of its names a bot
	others int       // hits that name none
	fakes  int       // hits that name one falsely
	listed *Identity // from a range file
	lookup *lookup
}

// A lookup is the verification of an address. Its Identity is set once done is closed.
type lookup struct {
	Identity
	done chan struct{}
}

type clients struct {
	proxies []netip.Prefix
	byIP    map[netip.Addr]*client
}

func newClients(proxies []netip.Prefix) clients {
	cs := clients{byIP: map[netip.Addr]*client{}}
	for prefix := range strings.FieldsSeq(frontRanges) {
		cs.proxies = append(cs.proxies, netip.MustParsePrefix(prefix))
	}
	cs.proxies = append(cs.proxies, proxies...)
	return cs
}

// of returns who made a request: the nearest address that is no proxy's. Each
// proxy adds its peer on the right, and what stands left of that may be forged.
func (cs clients) of(e *entry) *client {
	var nearest *client
	for _, list := range [...][]byte{e.peer, e.forwarded} {
		for len(list) > 0 {
			comma := bytes.LastIndexByte(list, ',')
			ip, ok := ParseAddr(string(bytes.TrimSpace(list[comma+1:])))
			if !ok {
				break
			}
			if nearest = cs.at(ip); !nearest.proxy {
				return nearest
			}
			list = list[:max(comma, 0)]
		}
	}
	if nearest == nil {
		return cs.at(netip.Addr{})
	}
	return nearest
}

func (cs clients) at(ip netip.Addr) *client {
	c := cs.byIP[ip]
	if c == nil {
		c = &client{ip: ip, proxy: !ip.IsGlobalUnicast() || ip.IsPrivate() || within(cs.proxies, ip)}
		cs.byIP[ip] = c
	}
	return c
}

// shared reports whether the addresses that claim to be bots also bring nearly
// all other visitors, as those of a proxy do.
func (cs clients) shared() bool {
	var all, shared int
	for _, c := range cs.byIP {
		all += c.others
		if c.claims {
			shared += c.others
		}
	}
	return all > 0 && shared*10 >= all*9
}
