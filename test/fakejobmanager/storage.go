// Package fakejobmanager plays Flink for the tests that need hundreds of JobManagers. The end-to-end tests send the
// same requests to the fake and to a real JobManager, and compare the answers.
//
// A fake job's state is a counter. Each snapshot holds the count, and a checkpoint or a stop with a savepoint commits
// the count, as an exactly-once sink does. A job that starts from another count than the committed one has therefore
// lost or repeated output.
package fakejobmanager

import (
	"fmt"
	"slices"
	"sync"
)

// Storage holds all that outlives a JobManager. Its lock also guards the JobManagers that share it.
type Storage struct {
	mutex sync.Mutex
	// files holds the count in each snapshot, by its path.
	files map[string]int
	// results is the job result store: the jobs that have ended under HA.
	results map[string]bool
	// committed is the count that the jobs' sink has committed.
	committed int
	// running is how many jobs are counting.
	running int
	history History
	// load and slots are set by SetLoad and SetSlots.
	load  float64
	slots int
}

// History is what the jobs on one Storage have done.
type History struct {
	// Starts holds the name of each job that has come to run, followed by " empty" if the job had no state.
	Starts []string
	// Violations describes each start beside another job, or from another count than the committed one.
	Violations []string
	Savepoints int
}

// NewStorage returns an empty Storage.
func NewStorage() *Storage { return &Storage{files: map[string]int{}, results: map[string]bool{}} }

// History returns a copy of the history so far.
func (s *Storage) History() History {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return History{
		Starts:     slices.Clone(s.history.Starts),
		Violations: slices.Clone(s.history.Violations),
		Savepoints: s.history.Savepoints,
	}
}

// Has reports whether there is a snapshot at a path.
func (s *Storage) Has(path string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	_, has := s.files[path]
	return has
}

// start records that a job has come to run, and whether that breaks an invariant.
func (s *Storage) start(j *job, isEmpty bool) {
	name := j.name()
	if isEmpty {
		name += " empty"
	}
	s.history.Starts = append(s.history.Starts, name)
	s.running++
	if s.running > 1 {
		s.history.Violations = append(s.history.Violations, name+" runs beside another job")
	}
	if j.count != s.committed {
		s.history.Violations = append(
			s.history.Violations, fmt.Sprintf("%s starts at %d, and %d are committed", name, j.count, s.committed),
		)
	}
}
