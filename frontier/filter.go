package frontier

import (
	"hash/maphash"
	"sync"
)

const (
	filterShards = 64
	filterSize   = 3 << 20 // hashes, in about 40 MB
)

// Filter drops sightings that repeat an earlier one, as nearly all links do,
// before they cost a look at the disk. It forgets when it is full, which costs
// time and changes no result.
type Filter struct {
	seed   maphash.Seed
	shards [filterShards]struct {
		sync.Mutex
		seen map[uint64]struct{}
	}
}

// NewFilter returns an empty Filter, which is safe for concurrent use.
func NewFilter() *Filter { return &Filter{seed: maphash.MakeSeed()} }

// IsNew reports whether url has not been met in this way before. The way is any
// text that stands for all that decides the fate of a sighting.
func (f *Filter) IsNew(url, way string) bool {
	sum := maphash.String(f.seed, url) ^ 31*maphash.String(f.seed, way)
	shard := &f.shards[sum%filterShards]
	shard.Lock()
	defer shard.Unlock()
	if _, ok := shard.seen[sum]; ok {
		return false
	}
	if shard.seen == nil || len(shard.seen) >= filterSize/filterShards {
		shard.seen = map[uint64]struct{}{}
	}
	shard.seen[sum] = struct{}{}
	return true
}
