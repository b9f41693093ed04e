package jobmanager

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"stoker.dev/stoker/internal/flink/autoscaler"
)

// jobGraphResponse holds the parts of a job's details that describe its graph.
type jobGraphResponse struct {
	// Timestamps holds when the job last entered each state.
	Timestamps map[string]int64
	Vertices   []struct {
		ID, Name, Status            string
		SlotSharingGroup            string `json:"slotSharingGroupId"`
		Parallelism, MaxParallelism int32
		Metrics                     struct {
			RecordsIn  metricValue `json:"read-records"`
			RecordsOut metricValue `json:"write-records"`
			BusyMillis metricValue `json:"accumulated-busy-time"`
			IsComplete bool        `json:"read-records-complete"`
		}
	}
	Plan struct {
		Nodes []struct {
			ID     string
			Inputs []struct {
				ID           string
				ShipStrategy string `json:"ship_strategy"`
			}
		}
	}
}

var vertexIDPattern = regexp.MustCompile(`^[0-9a-f]{32}$`)

// Graph returns a job's graph, and the counters of each vertex for which they are complete. The request also makes
// Flink fetch its metrics for the next request.
func (c *Client) Graph(
	ctx context.Context,
	jobID string,
) (*autoscaler.Graph, map[string]autoscaler.VertexMetrics, error) {
	response, err := get[jobGraphResponse](ctx, c, jobPath(jobID))
	if err != nil {
		return nil, nil, err
	}

	graph := &autoscaler.Graph{Run: fmt.Sprintf("%s/%d", jobID, response.Timestamps["RUNNING"])}
	counters := map[string]autoscaler.VertexMetrics{}
	indexByID := map[string]int{}
	for i, v := range response.Vertices {
		if !vertexIDPattern.MatchString(v.ID) || v.Parallelism < 1 {
			return nil, nil, fmt.Errorf("its vertex number %d is not like Flink's", i+1)
		}
		indexByID[v.ID] = i
		graph.Vertices = append(graph.Vertices, autoscaler.Vertex{
			ID:               v.ID,
			Name:             v.Name,
			SlotSharingGroup: v.SlotSharingGroup,
			Parallelism:      v.Parallelism,
			MaxParallelism:   v.MaxParallelism,
			IsFinished:       v.Status == "FINISHED",
		})
		if v.Metrics.IsComplete {
			counters[v.ID] = autoscaler.VertexMetrics{
				RecordsIn:   v.Metrics.RecordsIn.orNaN(),
				RecordsOut:  v.Metrics.RecordsOut.orNaN(),
				BusySeconds: v.Metrics.BusyMillis.orNaN() / millisPerSecond,
			}
		}
	}

	for _, node := range response.Plan.Nodes {
		index, isKnown := indexByID[node.ID]
		if !isKnown {
			continue
		}
		vertex := &graph.Vertices[index]
		for _, input := range node.Inputs {
			vertex.Inputs = append(vertex.Inputs, input.ID)
			vertex.IsPointwise = append(vertex.IsPointwise, input.ShipStrategy == "FORWARD" || input.ShipStrategy == "RESCALE")
			vertex.IsKeyed = vertex.IsKeyed || input.ShipStrategy == "HASH"
		}
	}
	return graph, counters, nil
}

// resourceRequirements holds the bounds of each vertex's parallelism under the adaptive scheduler.
type resourceRequirements map[string]struct {
	Parallelism struct {
		LowerBound int32 `json:"lowerBound"`
		UpperBound int32 `json:"upperBound"`
	} `json:"parallelism"`
}

// RequestedParallelism returns the parallelism that each vertex will have once there are enough slots. It returns nil
// unless the job has the adaptive scheduler.
func (c *Client) RequestedParallelism(ctx context.Context, jobID string) (map[string]int32, error) {
	requirements, err := get[resourceRequirements](ctx, c, jobPath(jobID)+"/resource-requirements")
	if err != nil && strings.Contains(err.Error(), "UnsupportedOperationException") {
		return nil, nil
	}
	requested := map[string]int32{}
	for vertexID, vertex := range requirements {
		requested[vertexID] = vertex.Parallelism.UpperBound
	}
	return requested, err
}

// RequestParallelism asks the adaptive scheduler to rescale the given vertices. It raises no lower bound, so the job
// keeps running while it waits for slots.
func (c *Client) RequestParallelism(ctx context.Context, jobID string, parallelism map[string]int32) error {
	endpoint := jobPath(jobID) + "/resource-requirements"
	requirements, err := get[resourceRequirements](ctx, c, endpoint)
	if err != nil {
		return err
	}
	for vertexID, vertex := range requirements {
		if wanted, isWanted := parallelism[vertexID]; isWanted {
			vertex.Parallelism.LowerBound = min(vertex.Parallelism.LowerBound, wanted)
			vertex.Parallelism.UpperBound = wanted
			requirements[vertexID] = vertex
		}
	}

	body, err := json.Marshal(requirements)
	if err != nil {
		return err
	}
	_, err = c.call(ctx, http.MethodPut, endpoint, body)
	return err
}
