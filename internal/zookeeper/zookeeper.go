// Package zookeeper reads and removes the HA data that one Flink cluster keeps in ZooKeeper.
package zookeeper

import (
	"context"
	"errors"
	"io"
	"log"
	"path"
	"slices"
	"strconv"
	"time"

	"github.com/go-zookeeper/zk"

	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/flink/upgrade"
)

// Cluster is one cluster's node. Under it, jobs/ID/checkpoints holds a node for each checkpoint, and the others hold its
// leaders and the graphs of its jobs.
type Cluster struct {
	*flink.ZooKeeper
	ID string
	// Timeout bounds each call as a whole.
	Timeout time.Duration
}

const (
	jobsNode = "jobs"
	// theRest stands for all of a cluster but its jobs.
	theRest = "."
)

func (c *Cluster) node(names ...string) string {
	return path.Join(append([]string{c.Root, c.ID}, names...)...)
}

func (c *Cluster) connected(ctx context.Context, work func(*zk.Conn) error) error {
	const largestAnswer = 4 << 20
	conn, _, err := zk.Connect(slices.Clone(c.Servers), c.Timeout, zk.WithLogger(log.New(io.Discard, "", 0)), zk.WithMaxBufferSize(largestAnswer))
	if err != nil {
		return err
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	// The client knows no context, and a server that says nothing can hold up its requests.
	done := make(chan error, 1)
	go func() { done <- work(conn) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return errors.New("no server has answered in time")
	}
}

func children(conn *zk.Conn, node string) (names []string, exists bool, err error) {
	if names, _, err = conn.Children(node); errors.Is(err, zk.ErrNoNode) {
		return nil, false, nil
	}
	slices.Sort(names)
	return names, true, err
}

// Read returns the data in the parts that are kept or removed as one: each job's, and then the rest.
func (c *Cluster) Read(ctx context.Context) ([]upgrade.HAMap, error) {
	var parts []upgrade.HAMap
	err := c.connected(ctx, func(conn *zk.Conn) error {
		// A server may lag behind the one that the JobManager wrote to.
		if _, err := conn.Sync(c.node()); err != nil && !errors.Is(err, zk.ErrNoNode) {
			return err
		}
		names, exists, err := children(conn, c.node())
		if err != nil || !exists {
			return err
		}
		jobs, _, err := children(conn, c.node(jobsNode))
		if err != nil {
			return err
		}
		for _, job := range jobs {
			checkpoints, _, err := children(conn, c.node(jobsNode, job, "checkpoints"))
			if err != nil {
				return err
			}
			part := upgrade.HAMap{Name: job, JobID: job}
			for _, name := range checkpoints {
				id, _ := strconv.ParseInt(name, 10, 64)
				part.CheckpointID = max(part.CheckpointID, id)
			}
			parts = append(parts, part)
		}
		if len(names) > 1 || len(jobs) == 0 {
			parts = append(parts, upgrade.HAMap{Name: theRest})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return parts, nil
}

// Remove removes some of those parts, and with the last of them the cluster's node.
func (c *Cluster) Remove(ctx context.Context, parts []string) error {
	return c.connected(ctx, func(conn *zk.Conn) error {
		var doomed []string
		for _, part := range parts {
			if part != theRest {
				doomed = append(doomed, c.node(jobsNode, part))
				continue
			}
			names, _, err := children(conn, c.node())
			if err != nil {
				return err
			}
			for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == jobsNode }) {
				doomed = append(doomed, c.node(name))
			}
		}
		for _, node := range doomed {
			if err := removeAll(conn, node); err != nil {
				return err
			}
		}
		return errors.Join(removeIfEmpty(conn, c.node(jobsNode)), removeIfEmpty(conn, c.node()))
	})
}

func removeAll(conn *zk.Conn, node string) error {
	names, _, err := children(conn, node)
	for _, name := range names {
		if err == nil {
			err = removeAll(conn, path.Join(node, name))
		}
	}
	if err != nil {
		return err
	}
	return removeIfEmpty(conn, node)
}

func removeIfEmpty(conn *zk.Conn, node string) error {
	const anyVersion = -1
	if err := conn.Delete(node, anyVersion); !errors.Is(err, zk.ErrNoNode) && !errors.Is(err, zk.ErrNotEmpty) {
		return err
	}
	return nil
}
