package render

import (
	"sync"
	"time"
)

// A pausableTimer calls a function once it has run for a given time. It stands
// still while any call of pause is without its call of resume.
type pausableTimer struct {
	mu     sync.Mutex
	timer  *time.Timer
	left   time.Duration
	since  time.Time
	pauses int
}

func startPausableTimer(d time.Duration, f func()) *pausableTimer {
	return &pausableTimer{timer: time.AfterFunc(d, f), left: d, since: time.Now()}
}

func (t *pausableTimer) pause() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.pauses++; t.pauses == 1 {
		t.timer.Stop()
		t.left -= time.Since(t.since)
	}
}

// remaining returns how much longer the timer has to run.
func (t *pausableTimer) remaining() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.pauses > 0 {
		return t.left
	}
	return t.left - time.Since(t.since)
}

func (t *pausableTimer) resume() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.pauses--; t.pauses == 0 {
		t.since = time.Now()
		t.timer.Reset(t.left)
	}
}
