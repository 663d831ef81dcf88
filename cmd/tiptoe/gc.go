package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneGC lets the heap grow by a fixed amount between collections, where Go lets
// it double. A crawl keeps little and makes much garbage, so it would collect all
// the time; the audit of a large site keeps much, and would take twice that.
func tuneGC() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const headroom, minPercent, maxPercent = 64 << 20, 15, 1600
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	var adjust func(struct{})
	adjust = func(struct{}) {
		metrics.Read(live)
		debug.SetGCPercent(int(min(max(100*headroom/(live[0].Value.Uint64()+1), minPercent), maxPercent)))
		runtime.AddCleanup(new([64]byte), adjust, struct{}{}) // runs after the next collection
	}
	adjust(struct{}{})
}
