package jobmanager

import (
	"context"
	"errors"

	"stoker.dev/stoker/internal/flink/autoscaler"
)

// The names of the metrics that say what a JVM uses.
const (
	metricHeapCommitted    = "Status.JVM.Memory.Heap.Committed"
	metricNonHeapCommitted = "Status.JVM.Memory.NonHeap.Committed"
	metricDirectUsed       = "Status.JVM.Memory.Direct.MemoryUsed"
	metricManagedUsed      = "Status.Flink.Memory.Managed.Used"
	metricMetaspaceUsed    = "Status.JVM.Memory.Metaspace.Used"
	metricCPUNanos         = "Status.JVM.CPU.Time"
	// metricGCMillis exists from Flink 1.19.
	metricGCMillis = "Status.JVM.GarbageCollector.All.Time"
)

// TaskManagerUse is what the TaskManagers of a cluster use. A value that Flink has not reported is NaN.
type TaskManagerUse struct {
	// Memory and ProcessBytes are those of the TaskManager that uses the most.
	Memory       autoscaler.MemoryUse
	ProcessBytes float64
	// CPUSeconds and GCSeconds are sums over the lives of the TaskManagers that run now.
	CPUSeconds, GCSeconds float64
}

// TaskManagerUse reads the TaskManagers' metrics. Flink gathers them only on request, so the first answer is empty.
func (c *Client) TaskManagerUse(ctx context.Context) (TaskManagerUse, error) {
	const endpoint, nanosPerSecond = "/taskmanagers/metrics", 1e9
	found, err := c.aggregatedMetrics(ctx, endpoint,
		metricHeapUsed, metricHeapCommitted, metricNonHeapCommitted, metricDirectUsed, metricManagedUsed, metricCPUNanos)
	if err != nil {
		return TaskManagerUse{}, err
	}
	use := TaskManagerUse{
		Memory: autoscaler.MemoryUse{
			Heap:    found[metricHeapUsed].Max.orNaN(),
			Managed: found[metricManagedUsed].Max.orNaN(),
		},
		CPUSeconds: found[metricCPUNanos].Sum.orNaN() / nanosPerSecond,
	}
	for _, name := range []string{metricHeapCommitted, metricNonHeapCommitted, metricDirectUsed, metricManagedUsed} {
		use.ProcessBytes += found[name].Max.orNaN()
	}

	// Some JVMs and versions of Flink lack one of these, and would then empty the whole response.
	metaspace, metaspaceErr := c.aggregatedMetrics(ctx, endpoint, metricMetaspaceUsed)
	use.Memory.Metaspace = metaspace[metricMetaspaceUsed].Max.orNaN()
	found, err = c.aggregatedMetrics(ctx, endpoint, metricGCMillis)
	use.GCSeconds = found[metricGCMillis].Sum.orNaN() / millisPerSecond
	return use, errors.Join(metaspaceErr, err)
}

// JobManagerHeapBytes returns the heap that the JobManager uses, or NaN if Flink has not reported it.
func (c *Client) JobManagerHeapBytes(ctx context.Context) (float64, error) {
	metrics, err := get[[]struct{ Value metricValue }](ctx, c, "/jobmanager/metrics?get="+metricHeapUsed)
	if len(metrics) == 0 {
		return new(metricValue).orNaN(), err
	}
	return metrics[0].Value.orNaN(), err
}
