// Package zookeeper reads and removes the high-availability (HA) data that one Flink cluster keeps in ZooKeeper.
//
// Under the cluster's node, jobs/ID/checkpoints has a child for each checkpoint of a job. The other children of the
// cluster's node hold the cluster's leaders and the graphs of its jobs.
package zookeeper

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"path"
	"slices"
	"strconv"
	"time"

	"github.com/go-zookeeper/zk"

	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/hadata"
	"stoker.dev/stoker/internal/kube/lease"
)

const (
	jobsNode = "jobs"
	// clusterPart is the name under which Read lists, and Remove removes, all of a cluster's data except its jobs.
	clusterPart = "."

	maxResponseBytes = 4 << 20
)

// Cluster is the HA data of one Flink cluster.
type Cluster struct {
	*flinkplan.ZooKeeper
	// ID is the cluster's high-availability.cluster-id, which is the name of its node.
	ID string
	// Timeout limits each call as a whole.
	Timeout time.Duration

	// connect opens a session. It is nil except in tests, which replace ZooKeeper with a fake.
	connect func() session
}

// session is the part of *zk.Conn that this package uses.
type session interface {
	Sync(node string) (string, error)
	Children(node string) ([]string, *zk.Stat, error)
	Delete(node string, version int32) error
	Close()
}

// Read returns the HA data in the parts that are kept or removed as one: first each job's part, and then the cluster's.
func (c *Cluster) Read(ctx context.Context) ([]hadata.Entry, error) {
	var parts []hadata.Entry
	err := c.withSession(ctx, func(s session) (err error) {
		parts, err = c.readParts(s)
		return err
	})
	if err != nil {
		return nil, err
	}
	return parts, nil
}

func (c *Cluster) readParts(s session) ([]hadata.Entry, error) {
	// This server may lag behind the server that the JobManager wrote to.
	if _, err := s.Sync(c.node()); err != nil && !errors.Is(err, zk.ErrNoNode) {
		return nil, err
	}
	children, exists, err := listChildren(s, c.node())
	if err != nil || !exists {
		return nil, err
	}
	jobIDs, _, err := listChildren(s, c.node(jobsNode))
	if err != nil {
		return nil, err
	}

	var parts []hadata.Entry
	for _, jobID := range jobIDs {
		checkpoints, _, err := listChildren(s, c.node(jobsNode, jobID, "checkpoints"))
		if err != nil {
			return nil, err
		}
		part := hadata.Entry{Name: jobID, JobID: jobID}
		for _, name := range checkpoints {
			checkpointID, _ := strconv.ParseInt(name, 10, 64)
			part.CheckpointID = max(part.CheckpointID, checkpointID)
		}
		parts = append(parts, part)
	}

	// A node without jobs is listed too, even if it is empty, so that it gets removed.
	if hasOnlyJobs := len(children) <= 1 && len(jobIDs) > 0; !hasOnlyJobs {
		parts = append(parts, hadata.Entry{Name: clusterPart})
	}
	return parts, nil
}

// Remove removes the parts with the given names, which Read has returned. The cluster's node goes with the last part.
func (c *Cluster) Remove(ctx context.Context, parts []string) error {
	return c.withSession(ctx, func(s session) error {
		nodes, err := c.nodesOf(s, parts)
		if err != nil {
			return err
		}
		for _, node := range nodes {
			if err := deleteRecursively(s, node); err != nil {
				return err
			}
		}
		return errors.Join(deleteIfEmpty(s, c.node(jobsNode)), deleteIfEmpty(s, c.node()))
	})
}

// nodesOf returns the topmost nodes of the named parts.
func (c *Cluster) nodesOf(s session, parts []string) ([]string, error) {
	var nodes []string
	for _, part := range parts {
		if part != clusterPart {
			nodes = append(nodes, c.node(jobsNode, part))
			continue
		}
		children, _, err := listChildren(s, c.node())
		if err != nil {
			return nil, err
		}
		for _, child := range children {
			if child != jobsNode {
				nodes = append(nodes, c.node(child))
			}
		}
	}
	return nodes, nil
}

// node returns the path of the cluster's node, or of a node below it.
func (c *Cluster) node(names ...string) string {
	return path.Join(append([]string{c.Root, c.ID}, names...)...)
}

// withSession runs work in a new session, and waits for it no longer than the timeout.
func (c *Cluster) withSession(ctx context.Context, work func(session) error) error {
	s, err := c.openSession(ctx)
	if err != nil {
		return err
	}
	defer s.Close()

	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	// The ZooKeeper client takes no context, and its requests block while a server does not respond.
	done := make(chan error, 1)
	go func() { done <- work(s) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return errors.New("no server has answered in time")
	}
}

func (c *Cluster) openSession(ctx context.Context) (session, error) {
	if c.connect != nil {
		return c.connect(), nil
	}
	dial := func(network, address string, timeout time.Duration) (net.Conn, error) {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		return lease.Dial(ctx, network, address)
	}
	conn, _, err := zk.Connect(slices.Clone(c.Servers), c.Timeout,
		zk.WithDialer(dial), zk.WithLogger(log.New(io.Discard, "", 0)), zk.WithMaxBufferSize(maxResponseBytes))
	if err != nil {
		return nil, err
	}
	return conn, nil
}

// listChildren returns the sorted names of a node's children. A missing node is not an error.
func listChildren(s session, node string) (names []string, exists bool, err error) {
	names, _, err = s.Children(node)
	if errors.Is(err, zk.ErrNoNode) {
		return nil, false, nil
	}
	slices.Sort(names)
	return names, true, err
}

func deleteRecursively(s session, node string) error {
	children, _, err := listChildren(s, node)
	if err != nil {
		return err
	}
	for _, child := range children {
		if err := deleteRecursively(s, path.Join(node, child)); err != nil {
			return err
		}
	}
	return deleteIfEmpty(s, node)
}

// deleteIfEmpty deletes a node unless the node is missing or has children.
func deleteIfEmpty(s session, node string) error {
	const anyVersion = -1
	err := s.Delete(node, anyVersion)
	if errors.Is(err, zk.ErrNoNode) || errors.Is(err, zk.ErrNotEmpty) {
		return nil
	}
	return err
}
