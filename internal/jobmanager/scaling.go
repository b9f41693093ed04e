package jobmanager

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"stoker.dev/stoker/internal/flink/autoscale"
)

// figure is a metric's value. Flink writes NaN as text.
type figure struct {
	value   float64
	isGiven bool
}

func (f *figure) UnmarshalJSON(raw []byte) error {
	value, err := strconv.ParseFloat(strings.Trim(string(raw), `"`), 64)
	*f = figure{value, err == nil}
	return nil
}

func (f *figure) orNaN() float64 {
	if !f.isGiven {
		return math.NaN()
	}
	return f.value
}

// Graph describes a job's vertices, with the counters of each. The request also has Flink fetch its metrics for the next.
func (c *Client) Graph(ctx context.Context, job string) (*autoscale.Graph, map[string]autoscale.Meter, error) {
	details, err := get[struct {
		Timestamps map[string]int64
		Vertices   []struct {
			ID, Name, Status            string
			Group                       string `json:"slotSharingGroupId"`
			Parallelism, MaxParallelism int32
			Metrics                     struct {
				In         figure `json:"read-records"`
				Out        figure `json:"write-records"`
				Worked     figure `json:"accumulated-busy-time"`
				IsComplete bool   `json:"read-records-complete"`
			}
		}
		Plan struct {
			Nodes []struct {
				ID     string
				Inputs []struct {
					ID       string
					Strategy string `json:"ship_strategy"`
				}
			}
		}
	}](ctx, c, jobPath(job))
	if err != nil {
		return nil, nil, err
	}
	graph, meters := &autoscale.Graph{Run: fmt.Sprint(job, "/", details.Timestamps["RUNNING"])}, map[string]autoscale.Meter{}
	places := map[string]int{}
	for i, v := range details.Vertices {
		if !vertexID.MatchString(v.ID) || v.Parallelism < 1 {
			return nil, nil, fmt.Errorf("its vertex number %d is not like Flink's", i+1)
		}
		places[v.ID] = i
		graph.Vertices = append(graph.Vertices, autoscale.Vertex{
			ID: v.ID, Name: v.Name, Group: v.Group, Parallelism: v.Parallelism, MaxParallelism: v.MaxParallelism, IsFinished: v.Status == "FINISHED",
		})
		if v.Metrics.IsComplete {
			meters[v.ID] = autoscale.Meter{In: v.Metrics.In.orNaN(), Out: v.Metrics.Out.orNaN(), Worked: v.Metrics.Worked.orNaN() / 1000}
		}
	}
	for _, node := range details.Plan.Nodes {
		for _, input := range node.Inputs {
			if at, isKnown := places[node.ID]; isKnown {
				v := &graph.Vertices[at]
				v.Inputs, v.IsKeyed = append(v.Inputs, input.ID), v.IsKeyed || input.Strategy == "HASH"
			}
		}
	}
	return graph, meters, nil
}

var vertexID = regexp.MustCompile(`^[0-9a-f]{32}$`)

type aggregate struct {
	ID                 string
	Min, Max, Avg, Sum figure
}

// aggregates asks for some metrics, or with no names lists them. One name that Flink does not know empties its answer.
func (c *Client) aggregates(ctx context.Context, path string, names ...string) (map[string]*aggregate, error) {
	found := map[string]*aggregate{}
	for _, name := range names {
		found[name] = &aggregate{}
	}
	if len(names) > 0 {
		path += "?get=" + url.QueryEscape(strings.Join(names, ","))
	}
	all, err := get[[]aggregate](ctx, c, path)
	for i := range all {
		found[all[i].ID] = &all[i]
	}
	return found, err
}

// Sample adds the gauges to the counters that Graph has given. It asks for the TaskManagers' only where a limit is set.
func (c *Client) Sample(ctx context.Context, job string, graph *autoscale.Graph, counters map[string]autoscale.Meter, o *autoscale.Options,
) (sample autoscale.Sample, err error) {
	sample.Meters = map[string]autoscale.Meter{}
	for i := range graph.Vertices {
		v := &graph.Vertices[i]
		meter, isCounted := counters[v.ID]
		if v.IsFinished {
			sample.Meters[v.ID] = autoscale.Meter{}
		} else if isCounted {
			if sample.Meters[v.ID], err = c.meter(ctx, jobPath(job)+"/vertices/"+v.ID+"/subtasks/metrics", v, meter, o.Busy); err != nil {
				return sample, err
			}
		}
	}
	const gc, used, size = "Status.JVM.GarbageCollector.All.TimeMsPerSecond", "Status.JVM.Memory.Heap.Used", "Status.JVM.Memory.Heap.Max"
	var found map[string]*aggregate
	if o.GCLimit < 1 {
		found, err = c.aggregates(ctx, "/taskmanagers/metrics", gc)
		sample.GC = found[gc].Max.orNaN() / 1000
	}
	if o.HeapLimit < 1 && err == nil {
		found, err = c.aggregates(ctx, "/taskmanagers/metrics", used, size)
		sample.Heap = found[used].Max.orNaN() / found[size].Max.orNaN()
	}
	return sample, err
}

const busyTime, blockedTime = "busyTimeMsPerSecond", "backPressuredTimeMsPerSecond"

var (
	ofSource  = regexp.MustCompile(`^Source__[^.]*\.numRecords(In|Out)$`)
	partition = regexp.MustCompile(`\.KafkaSourceReader\.topic\.(.+\.partition\.\d+)\.currentOffset$|\.PulsarConsumer\.(.+-partition-\d+)\..*\.numMsgsReceived$`)
)

func (c *Client) meter(ctx context.Context, path string, v *autoscale.Vertex, meter autoscale.Meter, busy autoscale.Aggregator) (autoscale.Meter, error) {
	names := []string{busyTime}
	if v.IsSource() {
		listed, err := c.aggregates(ctx, path)
		if err != nil {
			return meter, err
		}
		partitions := map[string]bool{}
		for name := range listed {
			if match := partition.FindStringSubmatch(name); match != nil {
				partitions[match[1]+match[2]] = true
			} else if name == blockedTime || ofSource.MatchString(name) || strings.HasSuffix(name, ".pendingRecords") {
				names = append(names, name)
			}
		}
		meter.Partitions = int32(len(partitions)) //nolint:gosec // The size of an answer is limited.
	}
	slices.Sort(names)
	found, err := c.aggregates(ctx, path, names...)
	gauge := map[autoscale.Aggregator]figure{autoscale.BusiestSubtask: found[busyTime].Max, autoscale.IdlestSubtask: found[busyTime].Min}[busy]
	if busy == autoscale.AllSubtasks {
		gauge = found[busyTime].Avg
	}
	if meter.Busy = gauge.orNaN() / 1000; !v.IsSource() {
		return meter, err
	}
	// The least and the greatest of NaNs are no NaN in Flink, but their mean is.
	if mean := found[busyTime].Avg; mean.isGiven && math.IsNaN(mean.value) {
		meter.IsUntimed, meter.Busy, meter.Worked = true, 0, 0
	}
	addSource(&meter, names, found)
	return meter, err
}

// addSource counts what a source reads by what it emits, where it does not count that itself.
func addSource(meter *autoscale.Meter, names []string, found map[string]*aggregate) {
	counts := map[string]float64{}
	for _, name := range names {
		switch match := ofSource.FindStringSubmatch(name); {
		case match != nil:
			counts[match[1]] += found[name].Sum.orNaN()
		case name == blockedTime:
			meter.Blocked = found[name].Avg.orNaN() / 1000
		case name != busyTime:
			meter.Lag += max(found[name].Sum.orNaN(), 0)
		}
	}
	if meter.In = counts["In"]; meter.In == 0 {
		meter.In = counts["Out"]
	}
	if len(counts) == 0 {
		meter.In = math.NaN()
	}
}

// requirements holds the bounds of each vertex under the adaptive scheduler.
type requirements map[string]struct {
	Parallelism struct {
		Lower int32 `json:"lowerBound"`
		Upper int32 `json:"upperBound"`
	} `json:"parallelism"`
}

// Requested returns the parallelism that each vertex takes once it has the slots, or nil under any other scheduler.
func (c *Client) Requested(ctx context.Context, job string) (map[string]int32, error) {
	found, err := get[requirements](ctx, c, jobPath(job)+"/resource-requirements")
	if err != nil && strings.Contains(err.Error(), "UnsupportedOperationException") {
		return nil, nil
	}
	requested := map[string]int32{}
	for id, bounds := range found {
		requested[id] = bounds.Parallelism.Upper
	}
	return requested, err
}

// Request changes that. No lower bound rises, so the job goes on while it waits for slots.
func (c *Client) Request(ctx context.Context, job string, parallelism map[string]int32) error {
	path := jobPath(job) + "/resource-requirements"
	all, err := get[requirements](ctx, c, path)
	if err != nil {
		return err
	}
	for id, bounds := range all {
		if wanted, isWanted := parallelism[id]; isWanted {
			bounds.Parallelism.Lower, bounds.Parallelism.Upper = min(bounds.Parallelism.Lower, wanted), wanted
			all[id] = bounds
		}
	}
	body, err := json.Marshal(all)
	if err == nil {
		_, err = c.call(ctx, http.MethodPut, path, body)
	}
	return err
}
