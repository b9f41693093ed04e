package autoscaler

import (
	"math"
	"time"
)

// Graph is the job graph of a running job.
type Graph struct {
	// Run identifies the current run. It changes whenever the job enters the state RUNNING.
	Run      string
	Vertices []Vertex
}

// Vertex is a chain of operators that have one parallelism.
type Vertex struct {
	ID, Name string
	// SlotSharingGroup is the slot sharing group of the vertex.
	SlotSharingGroup            string
	Parallelism, MaxParallelism int32
	// Inputs holds the ID of the upstream vertex of each incoming edge.
	Inputs []string
	// IsPointwise says, for each of Inputs, whether a subtask exchanges records with only some subtasks of that vertex.
	IsPointwise []bool
	// IsKeyed is true if an input is partitioned by key.
	IsKeyed    bool
	IsFinished bool
}

// IsSource reports whether the vertex reads from outside the job.
func (v *Vertex) IsSource() bool { return len(v.Inputs) == 0 }

// Parallelism returns the parallelism of each vertex by ID.
func (g *Graph) Parallelism() map[string]int32 {
	parallelism := map[string]int32{}
	for _, v := range g.Vertices {
		parallelism[v.ID] = v.Parallelism
	}
	return parallelism
}

// Sample holds a job's metrics at one moment. A metric that Flink has not reported is NaN.
type Sample struct {
	Time time.Time `json:"time"`
	// Vertices holds the metrics of each vertex by ID.
	Vertices map[string]VertexMetrics `json:"meters"`
	// GC is the largest share of its time that any TaskManager spends on garbage collection.
	GC float64 `json:"gc,omitempty"`
	// Heap is the largest share of its heap that any TaskManager uses.
	Heap float64 `json:"heap,omitempty"`
	// Memory is zero unless memory tuning is on and Flink has reported the use.
	Memory MemoryUse `json:"memory,omitzero"`
}

// VertexMetrics holds the metrics of one vertex.
type VertexMetrics struct {
	// RecordsIn, RecordsOut and BusySeconds are totals over all subtasks since the subtasks started.
	RecordsIn   float64 `json:"in,omitempty"`
	RecordsOut  float64 `json:"out,omitempty"`
	BusySeconds float64 `json:"worked,omitempty"`
	// Busy and BackPressured are shares of the last minute.
	Busy          float64 `json:"busy,omitempty"`
	BackPressured float64 `json:"blocked,omitempty"`
	// LacksBusyTime marks a source of the older SourceFunction API, for which Flink reports neither of those shares.
	LacksBusyTime bool `json:"untimed,omitempty"`
	// Lag counts the records that wait for a source.
	Lag float64 `json:"lag,omitempty"`
	// Partitions is the number of partitions that a source reads, or zero if that is not known.
	Partitions int32 `json:"partitions,omitempty"`
}

// isMeasured reports whether a metric is a finite number that is not negative.
func isMeasured(value float64) bool { return value >= 0 && !math.IsInf(value, 1) }

// firstMissingMetric describes the first metric that is absent or not a number, or returns "" if there is none.
func (s *Sample) firstMissingMetric(graph *Graph) string {
	for _, v := range graph.Vertices {
		m, found := s.Vertices[v.ID]
		switch {
		case !found, !isMeasured(m.RecordsIn), !isMeasured(m.RecordsOut):
			return "count of records for " + v.Name
		case !isMeasured(m.Busy), !isMeasured(m.BusySeconds), !isMeasured(m.BackPressured):
			return "busy time for " + v.Name
		case !isMeasured(m.Lag):
			return "backlog for " + v.Name
		}
	}
	if !isMeasured(s.GC) || !isMeasured(s.Heap) {
		return "figures of the TaskManagers' memory"
	}
	return ""
}
