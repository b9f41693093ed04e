package autoscaler

// Evaluation holds the figures behind one Advice. It has no vertices while a window of samples is being collected.
type Evaluation struct {
	Vertices []VertexEvaluation
	// Rescaled is set by the caller if the caller follows the advice.
	Rescaled bool
}

// VertexEvaluation holds the figures of one vertex. Rates are in records a second. An unknown figure is NaN.
type VertexEvaluation struct {
	ID                                       string
	IsSource                                 bool
	Parallelism, Recommended, MaxParallelism int32
	// Partitions and Lag are only set for a source.
	Partitions int32
	Lag        float64
	// Load is the share of its time that the vertex is busy.
	Load float64
	// Capacity is the rate that the vertex would process if it were never idle.
	Capacity float64
	// Target is the rate of the vertex's input.
	Target float64
	// CatchUp is the additional rate that clears the vertex's backlog in time.
	CatchUp float64
	// Needed is the capacity that a rescale aims for.
	Needed float64
	// A capacity below ScaleUpBelow or above ScaleDownAbove calls for a rescale.
	ScaleUpBelow, ScaleDownAbove float64
}

func (a *advisor) evaluate(sizings []*vertexSizing, needsRescale bool) Evaluation {
	var evaluation Evaluation
	for _, s := range sizings {
		recommended := s.Parallelism
		if needsRescale {
			recommended = s.recommended
		}
		metrics := a.window.latest(s.ID)
		evaluation.Vertices = append(evaluation.Vertices, VertexEvaluation{
			ID:             s.ID,
			IsSource:       s.IsSource(),
			Parallelism:    s.Parallelism,
			Recommended:    recommended,
			MaxParallelism: s.MaxParallelism,
			Partitions:     metrics.Partitions,
			Lag:            metrics.Lag,
			Load:           a.window.busyShare(s.Vertex),
			Capacity:       s.capacity,
			Target:         s.targetRate,
			CatchUp:        s.catchUpRate,
			Needed:         s.neededCapacity,
			ScaleUpBelow:   s.scaleUpBelow,
			ScaleDownAbove: s.scaleDownAbove,
		})
	}
	return evaluation
}
