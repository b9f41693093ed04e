package console

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/inspect"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/view"
)

// Board holds all jobs, as watches have told of them.
type Board struct {
	mutex sync.Mutex
	jobs  map[types.UID]*entry
	// sorted is nil after a change.
	sorted  []*entry
	notices map[*dialect.Kind]string
}

// entry is a job without the spec, which a list has no use for.
type entry struct {
	*view.Job
	// words is what a filter looks in, in lower case.
	words string
}

func newBoard() *Board {
	return &Board{jobs: map[types.UID]*entry{}, notices: map[*dialect.Kind]string{}}
}

// Tell takes a change of one kind. Its error is shown until the next.
func (b *Board) Tell(kind *dialect.Kind, change inspect.Change) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if delete(b.notices, kind); change.Err != nil {
		b.notices[kind] = change.Err.Error()
	}
	if b.sorted = nil; change.IsAll {
		maps.DeleteFunc(b.jobs, func(_ types.UID, e *entry) bool { return e.Type == kind })
	}
	for _, job := range change.Jobs {
		if delete(b.jobs, job.Object.UID); !change.IsGone {
			b.jobs[job.Object.UID] = entryOf(job)
		}
	}
}

func entryOf(job *view.Job) *entry {
	words := []string{job.Namespace + "/" + job.Name, job.KindName(), job.API, string(job.State)}
	for _, trouble := range job.Troubles() {
		words = append(words, trouble.Reason)
	}
	for key, value := range job.Object.Labels {
		words = append(words, key+"="+value)
	}
	slim := *job
	slim.Object = nil
	return &entry{&slim, strings.ToLower(strings.Join(words, " "))}
}

// snapshot returns the jobs, newest first. The caller must not change the list.
func (b *Board) snapshot() (all []*entry, notices []string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.sorted == nil {
		b.sorted = slices.SortedFunc(maps.Values(b.jobs), func(a, b *entry) int {
			if order := b.Created.Compare(a.Created.Time); order != 0 {
				return order
			}
			return view.Compare(a.Job, b.Job)
		})
	}
	return b.sorted, slices.Compact(slices.Sorted(maps.Values(b.notices)))
}

// shelf is one of the tabs above the list.
type shelf struct {
	Key, Title string
	Count      int
	states     []view.State
}

const troubled = "trouble"

var shelves = []shelf{
	{Title: "All"},
	{Key: troubled, Title: "Needs attention"},
	{Key: "running", Title: "Running", states: []view.State{view.Running}},
	{Key: "waiting", Title: "Waiting", states: []view.State{view.New, view.Pending, view.Restarting, view.Upgrading, view.Scheduled, view.Suspended}},
	{Key: "succeeded", Title: "Succeeded", states: []view.State{view.Succeeded}},
	{Key: "failed", Title: "Failed", states: []view.State{view.Failed, view.Stalled}},
}

// filter is what the address of a list says. Its pages count from 1.
type filter struct {
	Words, Shelf string
	Page         int
}

// pageSize keeps a page equally quick however many jobs there are.
const pageSize = 100

type row struct {
	*view.Job
	Headline  lifecycle.Trouble
	IsTrouble bool
}

// listing is one page of the jobs that pass a filter.
type listing struct {
	filter
	Shelves []shelf
	Rows    []row
	// First and Last count from 1, among Total.
	First, Last, Total int
	Notices            []string
}

func (b *Board) list(f filter, now time.Time) *listing {
	all, notices := b.snapshot()
	l, words := &listing{filter: f, Shelves: slices.Clone(shelves), Notices: notices}, strings.Fields(strings.ToLower(f.Words))
	for _, e := range all {
		if slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(e.words, word) }) {
			continue
		}
		headline, isTrouble := e.Headline(now)
		for i := range l.Shelves {
			if s := &l.Shelves[i]; s.Key == "" || s.Key == troubled && isTrouble || slices.Contains(s.states, e.State) {
				if s.Count++; s.Key == f.Shelf {
					l.Rows = append(l.Rows, row{e.Job, headline, isTrouble})
				}
			}
		}
	}
	l.Total = len(l.Rows)
	l.Page = max(min(cmp.Or(f.Page, 1), (l.Total+pageSize-1)/pageSize), 1)
	l.First, l.Last = (l.Page-1)*pageSize+1, min(l.Page*pageSize, l.Total)
	l.Rows = l.Rows[l.First-1 : l.Last]
	return l
}
