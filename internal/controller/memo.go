package controller

import (
	"maps"
	"sync"
	"time"

	"k8s.io/utils/clock"
)

// memo keeps answers of the API server for a short while, so that a crowd of jobs asks once. Losing it costs only a question.
type memo[T any] struct {
	lifetime time.Duration
	mutex    sync.Mutex
	answers  map[string]*answer[T]
	swept    time.Time
}

type answer[T any] struct {
	mutex sync.Mutex
	value T
	err   error
	// asked is guarded by the answer's mutex, and wanted by the memo's.
	asked, wanted time.Time
}

// get returns the answer for a key, and asks if it has none that is fresh. Others who want the same wait for that.
func (m *memo[T]) get(key string, now clock.PassiveClock, ask func() (T, error)) (T, error) {
	a := m.entry(key, now.Now())
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if now.Since(a.asked) >= m.lifetime {
		a.value, a.err = ask()
		a.asked = now.Now()
	}
	return a.value, a.err
}

func (m *memo[T]) entry(key string, now time.Time) *answer[T] {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if now.Sub(m.swept) >= m.lifetime {
		maps.DeleteFunc(m.answers, func(_ string, a *answer[T]) bool { return now.Sub(a.wanted) >= m.lifetime })
		m.swept = now
	}
	if m.answers == nil {
		m.answers = map[string]*answer[T]{}
	}
	if m.answers[key] == nil {
		m.answers[key] = &answer[T]{}
	}
	m.answers[key].wanted = now
	return m.answers[key]
}
