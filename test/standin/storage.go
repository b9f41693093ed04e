// Package standin plays Flink for the tests that need hundreds of JobManagers. The end-to-end tests put the same
// questions to it and to the real one, and compare the answers.
//
// Its job counts. Each snapshot holds the count, and a checkpoint or a stop commits it, as an exactly-once sink does.
package standin

import (
	"fmt"
	"slices"
	"sync"
)

// Storage is all that outlives a JobManager. Its lock guards the JobManagers that share it too.
type Storage struct {
	mutex sync.Mutex
	// files holds the count in each snapshot, by its path.
	files     map[string]int
	results   map[string]bool
	committed int
	running   int
	history   History
	// load and slots are what the autoscaler meets.
	load  float64
	slots int
}

// History is what the jobs on one Storage have done.
type History struct {
	// Starts holds the word of each job that has come to run, with " empty" after it if it had no state.
	Starts []string
	// Faults holds each start beside another job, or from a count other than the committed one.
	Faults     []string
	Savepoints int
}

// NewStorage returns an empty one.
func NewStorage() *Storage { return &Storage{files: map[string]int{}, results: map[string]bool{}} }

// History returns a copy.
func (s *Storage) History() History {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return History{Starts: slices.Clone(s.history.Starts), Faults: slices.Clone(s.history.Faults), Savepoints: s.history.Savepoints}
}

// Has reports whether there is a snapshot at a path.
func (s *Storage) Has(path string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	_, has := s.files[path]
	return has
}

func (s *Storage) start(j *job, isEmpty bool) {
	word := j.word()
	if isEmpty {
		word += " empty"
	}
	s.history.Starts = append(s.history.Starts, word)
	if s.running++; s.running > 1 {
		s.history.Faults = append(s.history.Faults, word+" runs beside another job")
	}
	if j.count != s.committed {
		s.history.Faults = append(s.history.Faults, fmt.Sprintf("%s starts at %d, and %d are committed", word, j.count, s.committed))
	}
}
