package store

import "time"

// A commit costs three syncs however little it holds, so the writer gathers
// changes for a while. A crash repeats the work of one such group.
const (
	gatherTime   = 50 * time.Millisecond
	gatherLimit  = 512    // changes in one commit
	gatherWeight = 20_000 // URLs in one commit, unless a single change has more
)

// Change is one piece of work that commits whole or not at all.
type Change struct {
	Weight int // roughly how many URLs it touches
	Apply  func(*Tx) error
}

// Hooks lets the writer's owner take part in each commit.
type Hooks struct {
	Before func(*Tx) error // runs in the transaction, after its changes
	After  func(error)     // runs once it has committed or failed
}

// Writer groups the changes of many goroutines into few commits, in the order
// in which they came. After a failed commit it drops every change.
type Writer struct {
	changes chan Change
	hurry   chan struct{}
	done    chan struct{}
	err     error
}

// NewWriter starts the writer of a run.
func (s *Store) NewWriter(run int, hooks Hooks) *Writer {
	w := &Writer{
		changes: make(chan Change, gatherLimit),
		hurry:   make(chan struct{}, 1),
		done:    make(chan struct{}),
	}
	go func() {
		defer close(w.done)
		for first := range w.changes {
			if w.err != nil {
				continue
			}
			group := w.gather(first)
			w.err = s.Update(run, func(tx *Tx) error {
				for _, change := range group {
					if err := change.Apply(tx); err != nil {
						return err
					}
				}
				return hooks.Before(tx)
			})
			hooks.After(w.err)
		}
	}()
	return w
}

func (w *Writer) gather(first Change) []Change {
	select {
	case <-time.After(gatherTime):
	case <-w.hurry:
	}
	group, weight := []Change{first}, first.Weight
	for len(w.changes) > 0 && len(group) < gatherLimit && weight < gatherWeight {
		change := <-w.changes
		group, weight = append(group, change), weight+change.Weight
	}
	if len(w.changes) > 0 {
		w.Hurry()
	}
	return group
}

// Submit queues a change. It blocks while the writer is far behind.
func (w *Writer) Submit(change Change) {
	w.changes <- change
	if len(w.changes) >= gatherLimit/2 || change.Weight >= gatherWeight {
		w.Hurry()
	}
}

// Hurry starts the next commit without gathering more, as somebody waits for it.
func (w *Writer) Hurry() {
	select {
	case w.hurry <- struct{}{}:
	default:
	}
}

// Close commits what is left, and returns the error of a failed commit.
func (w *Writer) Close() error {
	w.Hurry()
	close(w.changes)
	<-w.done
	return w.err
}
