package fakejobmanager

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// Vertex is the id of a job's only vertex, a source.
const Vertex = "cbc357ccb763df2852fee8c4fc7d55f2"

// SetLoad sets how many subtasks the jobs' input keeps busy. With NaN, Flink reports no value for the load.
func (s *Storage) SetLoad(subtasks float64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.load = subtasks
}

// SetSlots limits the parallelism that a job under the adaptive scheduler gets. Zero is no limit.
func (s *Storage) SetSlots(slots int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.slots = slots
}

func (j *job) isAdaptive() bool { return j.Options["jobmanager.scheduler"] == "adaptive" }

// size sets the job's parallelism from its configuration.
func (j *job) size() {
	j.requested = 1
	_, _ = fmt.Sscan(j.Options["parallelism.default"], &j.requested)
	_, overridden, isSet := strings.Cut(j.Options["pipeline.jobvertex-parallelism-overrides"], Vertex+":")
	if isSet && !j.does(IgnoresOverrides) {
		_, _ = fmt.Sscan(overridden, &j.requested)
	}
	j.parallelism = j.requested
	j.running = j.started
}

// rescale gives the job as much of the requested parallelism as there are slots. A job that is rescaled restarts
// from its last checkpoint, or empty if it has none.
func (m *JobManager) rescale(j *job) {
	granted := j.requested
	if m.storage.slots > 0 {
		granted = min(granted, m.storage.slots)
	}
	if granted == j.parallelism {
		return
	}

	j.parallelism = granted
	j.running = time.Now()
	if j.completed == nil && j.restored == nil {
		m.storage.history.Starts = append(m.storage.history.Starts, j.name()+" empty")
	}
}

func (m *JobManager) graph(j *job, _ *http.Request) (int, any) {
	if j.isAdaptive() {
		m.rescale(j)
	}
	counters := object{"read-records": 0, "read-records-complete": true, "write-records": 0, "accumulated-busy-time": 0}
	return http.StatusOK, object{
		"timestamps": object{"RUNNING": j.running.UnixMilli()}, "plan": object{"nodes": []object{{"id": Vertex}}},
		"vertices": []object{
			{
				"id":             Vertex,
				"name":           "Source: " + j.name(),
				"status":         j.state,
				"parallelism":    j.parallelism,
				"maxParallelism": 128,
				"metrics":        counters,
			},
		},
	}
}

// gauges reports that the job reads a thousand records a second, and falls behind by the load that its subtasks
// cannot take.
func (m *JobManager) gauges(j *job, r *http.Request) (int, any) {
	read := float64(time.Since(j.running).Milliseconds())
	share := m.storage.load / float64(j.parallelism)
	found := []object{}
	for name, value := range map[string]float64{
		"busyTimeMsPerSecond": 1000 * min(share, 1), "Source__count.numRecordsIn": read,
		"Source__count.pendingRecords": read * max(share-1, 0),
	} {
		if r.URL.Query().Has("get") {
			text := fmt.Sprint(value)
			found = append(found, object{"id": name, "min": text, "max": text, "avg": text, "sum": text})
		} else {
			found = append(found, object{"id": name})
		}
	}
	return http.StatusOK, found
}

func (m *JobManager) requirements(j *job, r *http.Request) (int, any) {
	if !j.isAdaptive() {
		return refuse(http.StatusInternalServerError, "java.lang.UnsupportedOperationException: "+
			"The DefaultScheduler does not support changing the parallelism")
	}
	var asked map[string]struct{ Parallelism struct{ UpperBound int } }
	if r.Method == http.MethodPut && json.NewDecoder(r.Body).Decode(&asked) == nil {
		j.requested = asked[Vertex].Parallelism.UpperBound
		m.rescale(j)
	}
	return http.StatusOK, object{Vertex: object{"parallelism": object{"lowerBound": 1, "upperBound": j.requested}}}
}

// Parallelism returns the parallelism of the running job.
func (m *JobManager) Parallelism() (parallelism int) {
	m.eachRunning(func(j *job) { parallelism = j.parallelism })
	return parallelism
}
