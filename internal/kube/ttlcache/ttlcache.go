// Package ttlcache keeps the results of requests for a short time, so that many jobs that need the same result cause
// one request. Losing an entry costs only another request.
package ttlcache

import (
	"time"

	"golang.org/x/sync/singleflight"
	utilcache "k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/utils/clock"
)

// errorTTL lets the jobs that waited for one failed request share its error, and lets the next reconciliation retry.
const errorTTL = time.Second

// Cache holds values by key. It is safe for concurrent use.
type Cache[T any] struct {
	ttl      time.Duration
	results  *utilcache.Expiring
	requests singleflight.Group
}

type result[T any] struct {
	value T
	err   error
}

// New returns a cache whose values expire after ttl.
func New[T any](ttl time.Duration, now clock.PassiveClock) *Cache[T] {
	return &Cache[T]{ttl: ttl, results: utilcache.NewExpiringWithClock(fullClock{passive: now})}
}

// Get returns the cached result for a key, or calls load. Concurrent callers with the same key share one call.
func (c *Cache[T]) Get(key string, load func() (T, error)) (T, error) {
	shared, err, _ := c.requests.Do(key, func() (any, error) {
		if cached, isCached := c.lookup(key); isCached {
			return cached.value, cached.err
		}
		value, err := load()
		ttl := c.ttl
		if err != nil {
			ttl = min(ttl, errorTTL)
		}
		c.results.Set(key, result[T]{value, err}, ttl)
		return value, err
	})
	value, _ := shared.(T)
	return value, err
}

// Peek returns the cached value for a key without loading it. It returns false if there is none, or only an error.
func (c *Cache[T]) Peek(key string) (T, bool) {
	cached, isCached := c.lookup(key)
	return cached.value, isCached && cached.err == nil
}

func (c *Cache[T]) lookup(key string) (result[T], bool) {
	entry, _ := c.results.Get(key)
	cached, isCached := entry.(result[T])
	return cached, isCached
}

// fullClock turns a PassiveClock into the Clock that utilcache.Expiring demands, though it only reads the time.
type fullClock struct {
	clock.RealClock
	passive clock.PassiveClock
}

// Now implements clock.Clock.
func (c fullClock) Now() time.Time { return c.passive.Now() }
