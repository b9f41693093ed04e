package jobmanager

import (
	"context"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"stoker.dev/stoker/internal/flink/restapi"
)

// SourceLoad returns the backpressure and the lag of a job's sources. Backpressure anywhere in a job reaches its
// sources.
func (c *Client) SourceLoad(ctx context.Context, jobID string) (load restapi.SourceLoad, err error) {
	graph, _, err := c.Graph(ctx, jobID)
	if err != nil {
		return load, err
	}

	for _, vertex := range graph.Vertices {
		if len(vertex.Inputs) > 0 || vertex.IsFinished {
			continue
		}
		path := jobPath(jobID) + "/vertices/" + vertex.ID + "/subtasks/metrics"
		available, err := c.aggregatedMetrics(ctx, path)
		if err != nil {
			return load, err
		}
		names, _ := selectSourceMetrics(available)
		if names = slices.DeleteFunc(names, sourceRecordsMetric.MatchString); len(names) == 0 {
			continue
		}
		found, err := c.aggregatedMetrics(ctx, path, names...)
		if err != nil {
			return load, err
		}
		addSourceLoad(&load, found)
	}
	return load, nil
}

func addSourceLoad(load *restapi.SourceLoad, metrics map[string]*aggregatedMetric) {
	for name, metric := range metrics {
		switch {
		case name == metricBackPressuredTime && metric.Max.orNaN() >= 0:
			load.Backpressure = new(max(ptr.Deref(load.Backpressure, 0), min(metric.Max.value/millisPerSecond, 1)))
		case strings.HasSuffix(name, ".pendingRecords") && metric.Sum.orNaN() >= 0:
			load.PendingRecords = new(ptr.Deref(load.PendingRecords, 0) + int64(metric.Sum.value))
		}
	}
}
