package shared

import (
	"errors"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/time/rate"
	"k8s.io/utils/clock"
	"k8s.io/utils/lru"

	"stoker.dev/stoker/internal/cli/console/signin"
)

const (
	maxURLBytes    = 8 << 10
	maxHeaderBytes = 64 << 10
	maxBodyBytes   = 32 << 10

	// The first page of a Spark or Flink UI loads dozens of files at once.
	viewerRate, viewerBurst, maxViewerRequests = 50, 300, 100
	// maxViewerPages is how many of a viewer's pages are made at once. A page may hold a large answer of a job.
	maxViewerPages = 6
	// Behind an Ingress, all who have not signed in share one address. So that open pages whose sessions have ended do not
	// keep anyone from signing in, each purpose has a limit of its own.
	anonymousRate, anonymousBurst = 20, 200
	// A flood of refused requests must not flood the log.
	logRate, logBurst = 10, 200
	// maxTrackedClients is how many viewers and addresses have limits of their own.
	maxTrackedClients = 10_000
)

var (
	errTooManyRequests = errors.New("there are too many requests; try again in a moment")
	errCrossSite       = errors.New("the request comes from another site")

	crossOriginWrites = http.NewCrossOriginProtection()
)

// checkRequest refuses a request that is too large, or that another origin has made the browser send.
func checkRequest(r *http.Request) (status int, err error) {
	headerBytes := 0
	for name, values := range r.Header {
		for _, value := range values {
			headerBytes += len(name) + len(value)
		}
	}
	// Another origin may only link to a page. A job's UI is of the same site as the console, so SameSite is not enough.
	site := r.Header.Get("Sec-Fetch-Site")
	isForeign := site != "" && site != "same-origin" && site != "none"
	isLink := r.Header.Get("Sec-Fetch-Mode") == "navigate" && r.Header.Get("Sec-Fetch-Dest") == "document"

	switch {
	case len(r.RequestURI) > maxURLBytes:
		return http.StatusRequestURITooLong, errors.New("the address is longer than 8 KiB")
	case headerBytes > maxHeaderBytes:
		return http.StatusRequestHeaderFieldsTooLarge, errors.New("the headers are larger than 64 KiB")
	case r.ContentLength > maxBodyBytes:
		return http.StatusRequestEntityTooLarge, errors.New("the body is larger than 32 KiB")
	case isForeign && !isLink, crossOriginWrites.Check(r) != nil:
		return http.StatusForbidden, errCrossSite
	}
	return http.StatusOK, nil
}

// limits holds the rate of each viewer, and of each address whose requests have no viewer.
type limits struct {
	clock              clock.PassiveClock
	viewers, anonymous *boundedMap[*clientLimit]
	log                *rate.Limiter
}

type clientLimit struct {
	rate       *rate.Limiter
	inProgress atomic.Int32
	// pages has an element for each page that is being made.
	pages chan struct{}
}

func newLimits(now clock.PassiveClock) *limits {
	return &limits{
		clock:     now,
		viewers:   newBoundedMap[*clientLimit](maxTrackedClients),
		anonymous: newBoundedMap[*clientLimit](maxTrackedClients),
		log:       rate.NewLimiter(logRate, logBurst),
	}
}

func (l *limits) mayLog() bool { return l.log.AllowN(l.clock.Now(), 1) }

// purposeOf tells a sign-in, a request with a bearer token and any other request apart.
func purposeOf(r *http.Request) string {
	switch {
	case strings.HasPrefix(r.URL.Path, "/sign-"):
		return "sign-in"
	case r.Header.Get("Authorization") != "":
		return "token"
	default:
		return "page"
	}
}

func (l *limits) anonymousLimit(r *http.Request) *rate.Limiter {
	address, _, _ := net.SplitHostPort(r.RemoteAddr)
	return l.anonymous.getOrAdd(purposeOf(r)+" "+address, func() *clientLimit {
		return &clientLimit{rate: rate.NewLimiter(anonymousRate, anonymousBurst)}
	}).rate
}

func (l *limits) allowAnonymous(r *http.Request) bool {
	return l.anonymousLimit(r).AllowN(l.clock.Now(), 1)
}

func (l *limits) isAnonymousAtLimit(r *http.Request) bool {
	return l.anonymousLimit(r).TokensAt(l.clock.Now()) < 1
}

func (l *limits) viewerLimit(name string) *clientLimit {
	return l.viewers.getOrAdd(name, func() *clientLimit {
		return &clientLimit{rate: rate.NewLimiter(viewerRate, viewerBurst), pages: make(chan struct{}, maxViewerPages)}
	})
}

// limitPages makes a request wait while its viewer has too many pages in progress.
func (l *limits) limitPages(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		pages := l.viewerLimit(signin.FromContext(r.Context()).Name).pages
		select {
		case pages <- struct{}{}:
			defer func() { <-pages }()
			next.ServeHTTP(w, r)
		case <-r.Context().Done():
			http.Error(w, errTooManyRequests.Error(), http.StatusTooManyRequests)
		}
	})
}

// admitViewer reports whether a viewer may make another request. If so, the caller calls release after the request.
func (l *limits) admitViewer(name string) (release func(), isAllowed bool) {
	limit := l.viewerLimit(name)
	release = func() { limit.inProgress.Add(-1) }
	if limit.inProgress.Add(1) > maxViewerRequests || !limit.rate.AllowN(l.clock.Now(), 1) {
		release()
		return nil, false
	}
	return release, true
}

// boundedMap is a map that drops the entry which was used least recently. It is safe for concurrent use.
type boundedMap[T any] struct {
	mutex   sync.Mutex
	entries *lru.Cache
}

func newBoundedMap[T any](size int) *boundedMap[T] { return &boundedMap[T]{entries: lru.New(size)} }

func (m *boundedMap[T]) get(key string) (T, bool) {
	entry, _ := m.entries.Get(key)
	value, isPresent := entry.(T)
	return value, isPresent
}

func (m *boundedMap[T]) getOrAdd(key string, create func() T) T {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	value, isPresent := m.get(key)
	if !isPresent {
		value = create()
		m.entries.Add(key, value)
	}
	return value
}

// take removes an entry, and returns its value.
func (m *boundedMap[T]) take(key string) (T, bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	defer m.entries.Remove(key)
	return m.get(key)
}
