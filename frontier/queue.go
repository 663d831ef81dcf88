package frontier

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"strings"

	bolt "go.etcd.io/bbolt"
)

// readAhead is how many entries of a lane are read from disk at a time.
const readAhead = 128

// A key is an entry's place in the one bucket that holds every queue. Its
// fields sort in this order, and the record's ID keeps equal ranks first in,
// first out. The entry's value is the URL.
type key struct {
	host string // "" for the Renders lane
	lane Lane
	rank uint16
	id   uint64
}

const keyTail = 1 + 1 + 2 + 8 // the bytes after the host

func (k key) prefix() []byte {
	return append(append(make([]byte, 0, len(k.host)+keyTail), k.host...), 0, byte(k.lane))
}

func (k key) bytes() []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint16(k.prefix(), k.rank), k.id)
}

func compareKeys(a, b key) int {
	return cmp.Or(strings.Compare(a.host, b.host), cmp.Compare(a.lane, b.lane), cmp.Compare(a.rank, b.rank), cmp.Compare(a.id, b.id))
}

// queues is what is kept in memory of the bucket: counts, and each lane's head.
type queues struct {
	describe     func(name string) (slots int, own bool)
	hosts        map[string]*host
	own, outside []*host // those that may have work
	renders      *host

	length        [laneCount]int
	active        int
	outsideActive int
	level         int // the depth being crawled, under Options.ByLevel
}

type host struct {
	name    string
	slots   int
	own     bool
	listed  bool
	active  int
	reading int // sitemaps that are under way or not yet committed
	lanes   [laneCount]queue
}

type queue struct {
	length  int // on disk, leased entries included
	ready   []entry
	drained bool // every entry on disk is in ready, or leased
}

type entry struct {
	url  string
	rank uint16
}

func newQueues(describe func(string) (int, bool)) queues {
	renders := &host{own: true, listed: true}
	return queues{describe: describe, renders: renders, hosts: map[string]*host{"": renders}}
}

// load counts the entries that an interrupted run left.
func (qs *queues) load(b *bolt.Bucket) error {
	var host string
	return b.ForEach(func(k, _ []byte) error {
		end := len(k) - keyTail
		if host != string(k[:end]) {
			host = string(k[:end])
		}
		qs.changed(host, Lane(k[end+1]), 1)
		return nil
	})
}

// changed takes in a commit that touched a lane, and made it longer by delta.
func (qs *queues) changed(name string, lane Lane, delta int) {
	h := qs.hosts[name]
	if h == nil {
		h = &host{name: name}
		h.slots, h.own = qs.describe(name)
		qs.hosts[name] = h
	}
	h.lanes[lane] = queue{length: h.lanes[lane].length + delta}
	qs.length[lane] += delta
	switch {
	case h.listed:
	case h.own:
		qs.own = append(qs.own, h)
	default:
		qs.outside = append(qs.outside, h)
	}
	h.listed = true
}

// begin takes the head of a lane.
func (qs *queues) begin(h *host, lane Lane) Task {
	q := &h.lanes[lane]
	task := Task{URL: q.ready[0].url, Lane: lane, host: h}
	q.ready = q.ready[1:]
	if lane == Sitemaps {
		h.reading++
	}
	qs.count(h, 1)
	return task
}

func (qs *queues) end(task Task) { qs.count(task.host, -1) }

func (qs *queues) count(h *host, delta int) {
	h.active += delta
	qs.active += delta
	if !h.own {
		qs.outsideActive += delta
	}
}

func (h *host) isEmpty() bool {
	return h.lanes[Sitemaps].length+h.lanes[Resources].length+h.lanes[Pages].length == 0
}

// refill returns a function that reads the lane's next entries.
func (q *queue) refill(host string, lane Lane, leased func(string) bool) func(*bolt.Bucket) error {
	return func(b *bolt.Bucket) error {
		prefix, cur := key{host: host, lane: lane}.prefix(), b.Cursor()
		for k, v := cur.Seek(prefix); bytes.HasPrefix(k, prefix); k, v = cur.Next() {
			if len(q.ready) == readAhead {
				return nil
			}
			if url := string(v); !leased(url) {
				q.ready = append(q.ready, entry{url, binary.BigEndian.Uint16(k[len(prefix):])})
			}
		}
		q.drained = true
		return nil
	}
}
