package jobmanager

import (
	"context"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"stoker.dev/stoker/internal/flink/autoscaler"
)

// The names of Flink's metrics.
const (
	metricBusyTime          = "busyTimeMsPerSecond"
	metricBackPressuredTime = "backPressuredTimeMsPerSecond"
	metricGCTime            = "Status.JVM.GarbageCollector.All.TimeMsPerSecond"
	metricHeapUsed          = "Status.JVM.Memory.Heap.Used"
	metricHeapMax           = "Status.JVM.Memory.Heap.Max"
)

const millisPerSecond = 1000

var (
	// sourceRecordsMetric matches the record counters of a source operator, and captures In or Out.
	sourceRecordsMetric = regexp.MustCompile(`^Source__[^.]*\.numRecords(In|Out)$`)
	// partitionMetric matches a metric that exists for each Kafka or Pulsar partition, and captures the partition.
	partitionMetric = regexp.MustCompile(`\.KafkaSourceReader\.topic\.(.+\.partition\.\d+)\.currentOffset$` +
		`|\.PulsarConsumer\.(.+-partition-\d+)\..*\.numMsgsReceived$`)
)

// metricValue is a number that may be absent. Flink writes NaN as a string.
type metricValue struct {
	value float64
	isSet bool
}

// UnmarshalJSON implements json.Unmarshaler. Anything but a number leaves the value unset.
func (m *metricValue) UnmarshalJSON(raw []byte) error {
	value, err := strconv.ParseFloat(strings.Trim(string(raw), `"`), 64)
	*m = metricValue{value: value, isSet: err == nil}
	return nil
}

func (m *metricValue) orNaN() float64 {
	if !m.isSet {
		return math.NaN()
	}
	return m.value
}

// aggregatedMetric is one metric over all subtasks of a vertex, or over all TaskManagers.
type aggregatedMetric struct {
	ID                 string
	Min, Max, Avg, Sum metricValue
}

func (m *aggregatedMetric) by(aggregator autoscaler.Aggregator) float64 {
	switch aggregator {
	case autoscaler.AggregateMax:
		return m.Max.orNaN()
	case autoscaler.AggregateMin:
		return m.Min.orNaN()
	case autoscaler.AggregateAverage:
		return m.Avg.orNaN()
	}
	return math.NaN()
}

// aggregatedMetrics returns the named metrics, or with no names lists all metrics without their values. The result has
// an entry for every name, even after an error. A single name that Flink does not know empties Flink's whole response.
func (c *Client) aggregatedMetrics(
	ctx context.Context,
	path string,
	names ...string,
) (map[string]*aggregatedMetric, error) {
	byName := map[string]*aggregatedMetric{}
	for _, name := range names {
		byName[name] = &aggregatedMetric{}
	}
	if len(names) > 0 {
		path += "?get=" + url.QueryEscape(strings.Join(names, ","))
	}
	metrics, err := get[[]aggregatedMetric](ctx, c, path)
	for i := range metrics {
		byName[metrics[i].ID] = &metrics[i]
	}
	return byName, err
}

// Sample adds the gauges to the counters that Graph has returned. The caller sets the sample's time.
func (c *Client) Sample(
	ctx context.Context,
	jobID string,
	graph *autoscaler.Graph,
	counters map[string]autoscaler.VertexMetrics,
	options *autoscaler.Options,
) (autoscaler.Sample, error) {
	sample := autoscaler.Sample{Vertices: map[string]autoscaler.VertexMetrics{}}
	for i := range graph.Vertices {
		vertex := &graph.Vertices[i]
		if vertex.IsFinished {
			sample.Vertices[vertex.ID] = autoscaler.VertexMetrics{}
			continue
		}
		metrics, hasCounters := counters[vertex.ID]
		if !hasCounters {
			continue
		}
		err := c.addGauges(ctx, jobID, vertex, options.BusyTimeAggregator, &metrics)
		sample.Vertices[vertex.ID] = metrics
		if err != nil {
			return sample, err
		}
	}
	if options.Memory.Enabled {
		use, err := c.TaskManagerUse(ctx)
		if err != nil {
			return sample, err
		}
		if use.Memory.IsMeasured() {
			sample.Memory = use.Memory
		}
	}
	err := c.addMemoryPressure(ctx, options, &sample)
	return sample, err
}

// addMemoryPressure adds those metrics of the TaskManagers for which the options set a limit.
func (c *Client) addMemoryPressure(ctx context.Context, options *autoscaler.Options, sample *autoscaler.Sample) error {
	const endpoint = "/taskmanagers/metrics"
	if options.GCLimit < 1 {
		found, err := c.aggregatedMetrics(ctx, endpoint, metricGCTime)
		sample.GC = found[metricGCTime].Max.orNaN() / millisPerSecond
		if err != nil {
			return err
		}
	}
	if options.HeapLimit < 1 {
		found, err := c.aggregatedMetrics(ctx, endpoint, metricHeapUsed, metricHeapMax)
		sample.Heap = found[metricHeapUsed].Max.orNaN() / found[metricHeapMax].Max.orNaN()
		return err
	}
	return nil
}

// addGauges adds a vertex's busy time and, for a source, its partitions, backlog and back pressure.
func (c *Client) addGauges(
	ctx context.Context, jobID string, vertex *autoscaler.Vertex, busy autoscaler.Aggregator,
	metrics *autoscaler.VertexMetrics,
) error {
	endpoint := jobPath(jobID) + "/vertices/" + vertex.ID + "/subtasks/metrics"
	names := []string{metricBusyTime}
	if vertex.IsSource() {
		available, err := c.aggregatedMetrics(ctx, endpoint)
		if err != nil {
			return err
		}
		sourceNames, partitions := selectSourceMetrics(available)
		names = append(names, sourceNames...)
		metrics.Partitions = partitions
	}

	slices.Sort(names)
	found, err := c.aggregatedMetrics(ctx, endpoint, names...)
	metrics.Busy = found[metricBusyTime].by(busy) / millisPerSecond
	if vertex.IsSource() {
		addSourceMetrics(metrics, names, found)
	}
	return err
}

// selectSourceMetrics returns the names of the metrics to request for a source, and the source's number of partitions.
func selectSourceMetrics(available map[string]*aggregatedMetric) (names []string, partitionCount int32) {
	partitions := sets.New[string]()
	for name := range available {
		match := partitionMetric.FindStringSubmatch(name)
		switch {
		case match != nil:
			partitions.Insert(match[1] + match[2])
		case name == metricBackPressuredTime,
			sourceRecordsMetric.MatchString(name),
			strings.HasSuffix(name, ".pendingRecords"):
			names = append(names, name)
		}
	}
	return names, int32(partitions.Len()) //nolint:gosec // The size of a response is limited.
}

// addSourceMetrics fills in the metrics that only a source has.
func addSourceMetrics(metrics *autoscaler.VertexMetrics, names []string, found map[string]*aggregatedMetric) {
	// In Flink the minimum and the maximum of NaNs are not NaN, but their average is.
	if average := found[metricBusyTime].Avg; average.isSet && math.IsNaN(average.value) {
		metrics.LacksBusyTime = true
		metrics.Busy = 0
		metrics.BusySeconds = 0
	}

	recordsByDirection := map[string]float64{}
	for _, name := range names {
		match := sourceRecordsMetric.FindStringSubmatch(name)
		switch {
		case match != nil:
			recordsByDirection[match[1]] += found[name].Sum.orNaN()
		case name == metricBackPressuredTime:
			metrics.BackPressured = found[name].Avg.orNaN() / millisPerSecond
		case name != metricBusyTime:
			metrics.Lag += max(found[name].Sum.orNaN(), 0)
		}
	}

	switch {
	case len(recordsByDirection) == 0:
		metrics.RecordsIn = math.NaN()
	case recordsByDirection["In"] == 0:
		// Some sources do not count what they read, so what they emit stands in for it.
		metrics.RecordsIn = recordsByDirection["Out"]
	default:
		metrics.RecordsIn = recordsByDirection["In"]
	}
}
