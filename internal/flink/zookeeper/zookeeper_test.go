package zookeeper

import (
	"errors"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-zookeeper/zk"
	"k8s.io/apimachinery/pkg/util/sets"

	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/hadata"
)

// fakeZooKeeper is a tree of nodes in memory.
type fakeZooKeeper struct {
	nodes sets.Set[string]
	// deniedNode can be neither listed nor deleted.
	deniedNode string
	// hang, if it is not nil, blocks Sync until the session is closed.
	hang   chan struct{}
	closed bool
}

// newFake returns a tree with the given nodes and their ancestors.
func newFake(leaves ...string) *fakeZooKeeper {
	fake := &fakeZooKeeper{nodes: sets.New[string]()}
	for _, leaf := range leaves {
		for node := leaf; node != "/"; node = path.Dir(node) {
			fake.nodes.Insert(node)
		}
	}
	return fake
}

func (f *fakeZooKeeper) cluster() *Cluster {
	return &Cluster{
		ZooKeeper: &flinkplan.ZooKeeper{Root: "/flink"},
		ID:        "orders",
		Timeout:   time.Minute,
		connect:   func() session { return f },
	}
}

func (f *fakeZooKeeper) Sync(node string) (string, error) {
	if f.hang != nil {
		<-f.hang
		return "", zk.ErrClosing
	}
	return node, nil
}

func (f *fakeZooKeeper) Children(node string) ([]string, *zk.Stat, error) {
	if node == f.deniedNode {
		return nil, nil, zk.ErrNoAuth
	}
	if !f.nodes.Has(node) {
		return nil, nil, zk.ErrNoNode
	}
	var names []string
	for other := range f.nodes {
		if path.Dir(other) == node {
			names = append(names, path.Base(other))
		}
	}
	return names, nil, nil
}

func (f *fakeZooKeeper) Delete(node string, _ int32) error {
	children, _, err := f.Children(node)
	if err != nil {
		return err
	}
	if len(children) > 0 {
		return zk.ErrNotEmpty
	}
	f.nodes.Delete(node)
	return nil
}

func (f *fakeZooKeeper) Close() {
	f.closed = true
	if f.hang != nil {
		close(f.hang)
	}
}

const (
	leader       = "/flink/orders/leader/dispatcher"
	checkpointA9 = "/flink/orders/jobs/a/checkpoints/0000000000000000009"
	checkpointA  = "/flink/orders/jobs/a/checkpoints/0000000000000000012"
	counterB     = "/flink/orders/jobs/b/checkpoint_id_counter"
	otherCluster = "/flink/orders-2/jobs/a/checkpoints/0000000000000000099"
)

func TestRead(t *testing.T) {
	jobA := hadata.Entry{Name: "a", JobID: "a", CheckpointID: 12}
	jobB := hadata.Entry{Name: "b", JobID: "b"}
	cluster := hadata.Entry{Name: clusterPart}
	tests := map[string]struct {
		nodes []string
		want  []hadata.Entry
	}{
		"only another cluster has data": {[]string{otherCluster}, nil},
		"an empty node":                 {[]string{"/flink/orders"}, []hadata.Entry{cluster}},
		"only a job":                    {[]string{checkpointA9, checkpointA}, []hadata.Entry{jobA}},
		"jobs and a leader":             {[]string{counterB, checkpointA, leader}, []hadata.Entry{jobA, jobB, cluster}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			fake := newFake(test.nodes...)
			got, err := fake.cluster().Read(t.Context())
			if err != nil || !slices.Equal(got, test.want) {
				t.Errorf("got %+v and %v, want %+v", got, err, test.want)
			}
			if !fake.closed {
				t.Error("the session was left open")
			}
		})
	}
}

func TestRemove(t *testing.T) {
	tests := map[string]struct{ parts, wantLeaves []string }{
		"nothing":             {nil, []string{leader, checkpointA, counterB}},
		"one job":             {[]string{"a"}, []string{leader, counterB}},
		"a job that has gone": {[]string{"c"}, []string{leader, checkpointA, counterB}},
		"all jobs":            {[]string{"a", "b"}, []string{leader}},
		"all but the jobs":    {[]string{clusterPart}, []string{checkpointA, counterB}},
		"everything":          {[]string{"a", "b", clusterPart}, nil},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			fake := newFake(leader, checkpointA, counterB, otherCluster)
			if err := fake.cluster().Remove(t.Context(), test.parts); err != nil {
				t.Fatal(err)
			}
			want := newFake(append(test.wantLeaves, otherCluster)...)
			if !fake.nodes.Equal(want.nodes) {
				t.Errorf("got %v, want %v", sets.List(fake.nodes), sets.List(want.nodes))
			}
		})
	}
}

func TestAnErrorIsNotTakenForMissingData(t *testing.T) {
	fake := newFake(leader, checkpointA)
	fake.deniedNode = path.Dir(checkpointA)

	if parts, err := fake.cluster().Read(t.Context()); !errors.Is(err, zk.ErrNoAuth) || parts != nil {
		t.Errorf("Read returned %+v and %v", parts, err)
	}
	if err := fake.cluster().Remove(t.Context(), []string{"a", clusterPart}); !errors.Is(err, zk.ErrNoAuth) {
		t.Errorf("Remove returned %v", err)
	}
	if !fake.nodes.HasAll(leader, checkpointA) {
		t.Errorf("Remove went on after the error, and left %v", sets.List(fake.nodes))
	}
}

func TestAServerThatDoesNotRespondTimesOut(t *testing.T) {
	fake := newFake(leader)
	fake.hang = make(chan struct{})
	cluster := fake.cluster()
	cluster.Timeout = time.Millisecond

	if _, err := cluster.Read(t.Context()); err == nil || !strings.Contains(err.Error(), "in time") {
		t.Errorf("got %v, want a timeout", err)
	}
}
