package render

import (
	"strings"

	"github.com/chromedp/chromedp"
)

// flags returns Chrome's command line. chromedp adds --no-sandbox for root,
// for whom Chrome does not start otherwise, and for nobody else.
func flags() []chromedp.ExecAllocatorOption {
	list := []string{
		"headless", "hide-scrollbars", "mute-audio", "no-first-run", "no-default-browser-check",
		"no-startup-window", "window-size=200,200", "password-store=basic", "use-mock-keychain", "disable-dev-shm-usage",

		// No network: what escapes interception goes to a proxy whose name,
		// like every other, does not resolve.
		"host-resolver-rules=MAP * ~NOTFOUND",
		"proxy-server=http://nowhere.invalid:1", "proxy-bypass-list=<-loopback>",
		"force-webrtc-ip-handling-policy=disable_non_proxied_udp",
		"webrtc-ip-handling-policy=disable_non_proxied_udp",
		"disable-quic",

		// Nothing that a search crawler's browser lacks.
		"block-new-web-contents", "deny-permission-prompts", "disable-3d-apis", "disable-shared-workers",

		// No work of Chrome's own.
		"disable-background-networking", "disable-breakpad", "disable-component-update",
		"disable-component-extensions-with-background-pages", "disable-default-apps",
		"disable-extensions", "disable-field-trial-config", "disable-sync", "metrics-recording-only",

		// Every tab runs at full speed.
		"disable-background-timer-throttling", "disable-backgrounding-occluded-windows",
		"disable-renderer-backgrounding", "disable-hang-monitor",

		// A tab keeps its compiled scripts in memory, and no other could use a copy.
		"v8-cache-options=none",

		// A page and its frames share one process, and so one interception.
		"disable-site-isolation-trials",

		// The same pixels every time: no GPU, and still images.
		"disable-gpu", "disable-software-rasterizer", "in-process-gpu", "force-color-profile=srgb",
		"disable-partial-raster", "disable-checker-imaging",
		"blink-settings=lazyLoadEnabled=false,imageAnimationPolicy=2",

		"enable-features=NetworkServiceInProcess2",
		"disable-features=" + strings.Join([]string{
			// These make a new frame or process for each page.
			"BackForwardCache", "RenderDocument", "ProactivelySwapBrowsingInstance",
			"IsolateSandboxedIframes", "SpareRendererForSitePerProcess",
			// These make requests that the page did not ask for.
			"HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "MediaRouter", "OptimizationHints",
			"Prerender2", "Translate", "AutofillServerCommunication", "WebRtcHideLocalIpsWithMdns",
			// This passes each response through one more thread.
			"BackgroundResourceFetch",
			// This holds back the first frames of a page.
			"PaintHolding",
		}, ","),
	}
	opts := make([]chromedp.ExecAllocatorOption, len(list))
	for i, flag := range list {
		if name, value, ok := strings.Cut(flag, "="); ok {
			opts[i] = chromedp.Flag(name, value)
		} else {
			opts[i] = chromedp.Flag(name, true)
		}
	}
	return opts
}
