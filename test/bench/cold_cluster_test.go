//go:build bench

package bench

import (
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/spark/resources"
	h "stoker.dev/stoker/test/harness"
)

const (
	// A node takes nodeTime to join, and then pullTime for the image from the moment that a pod needs it.
	nodeTime, pullTime = 30 * time.Second, 30 * time.Second
	// driverTime is how long a driver runs before it asks for its executors.
	driverTime    = 5 * time.Second
	podsPerNode   = 4
	coldExecutors = 50
)

// BenchmarkColdCluster measures the time from a job's creation until all its executors run, on a cluster without nodes.
func BenchmarkColdCluster(b *testing.B) {
	measure := func(hasPlaceholders bool) (seconds float64) {
		withEnvironment(b, func(s *environment) {
			h.Check(b, s.InstallChart("stoker", "--set", fmt.Sprint("placeholders.enabled=", hasPlaceholders)))
			s.startOperator()
			cloud, began := &cloud{environment: s, pulledAt: map[string]time.Time{}}, time.Now()
			h.Check(b, s.Create(s.ctx,
				h.RawJob(s.namespace, "cold", spec, fmt.Sprintf("executor: {instances: %d}", coldExecutors))))
			s.await("the executors", 250*time.Millisecond, func() bool { return cloud.step() == coldExecutors })
			seconds = time.Since(began).Seconds()

			s.await("the placeholders to go", time.Second, func() bool {
				cloud.step()
				return len(cloud.pods.Items) == 1+coldExecutors
			})
			b.Logf("placeholders %t: %.1f s, %d nodes", hasPlaceholders, seconds, len(cloud.orders))
		})
		return seconds
	}
	coldCluster.Record(b, 100*measure(true)/measure(false))
}

// cloud plays a cluster autoscaler, the kubelets of its nodes, and the job's driver.
type cloud struct {
	*environment
	pods corev1.PodList
	// orders holds when each node joins, and joined counts the nodes that have.
	orders []time.Time
	joined int
	// pulledAt holds when each node has the image.
	pulledAt     map[string]time.Time
	driverReady  time.Time
	hasExecutors bool
}

func hasPassed(moment time.Time) bool { return !moment.IsZero() && time.Now().After(moment) }

func after(duration time.Duration) time.Time {
	return time.Now().Add(duration / time.Duration(*shrink))
}

// step does what is due, and returns the number of running executors.
func (c *cloud) step() (running int) {
	h.Check(c, c.List(c.ctx, &c.pods, client.InNamespace(c.namespace)))
	c.scaleUp()
	for i := range c.pods.Items {
		pod := &c.pods.Items[i]
		c.runOnNode(pod)
		switch role := pod.Labels[resources.LabelRole]; {
		case pod.Status.Phase != corev1.PodRunning:
		case role == "executor":
			running++
		case role == "driver" && c.driverReady.IsZero():
			c.driverReady = after(driverTime)
		}
	}
	if hasPassed(c.driverReady) && !c.hasExecutors {
		c.hasExecutors = true
		c.createExecutors()
	}
	return running
}

// scaleUp orders nodes for the pods that the scheduler cannot place, even by preemption.
func (c *cloud) scaleUp() {
	unschedulable := 0
	for _, pod := range c.pods.Items {
		condition := diagnose.FindPodCondition(&pod, corev1.PodScheduled, corev1.ConditionFalse)
		// The scheduler gets a moment to try again on a node that has just joined.
		isSettled := c.joined == 0 || time.Since(c.orders[c.joined-1]) > 15*time.Second
		if condition != nil && pod.Status.NominatedNodeName == "" && isSettled {
			unschedulable++
		}
	}
	for (len(c.orders)-c.joined)*podsPerNode < unschedulable {
		c.orders = append(c.orders, after(nodeTime))
	}
	for ; c.joined < len(c.orders) && hasPassed(c.orders[c.joined]); c.joined++ {
		room := corev1.ResourceList{
			"cpu": *resource.NewQuantity(podsPerNode, resource.DecimalSI), "memory": resource.MustParse("64Gi"),
			"pods": resource.MustParse("110"),
		}
		node := &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("node-", c.joined)},
			Status:     corev1.NodeStatus{Capacity: room, Allocatable: room},
		}
		h.Check(c, c.Create(c.ctx, node))
		h.Check(c, c.Patch(c.ctx, node, h.MergePatch(`{"spec":{"taints":null}}`)))
	}
}

func (c *cloud) runOnNode(pod *corev1.Pod) {
	node := pod.Spec.NodeName
	switch {
	case node == "":
	case pod.DeletionTimestamp != nil:
		_ = c.StopPod(c.ctx, pod) // The next step tries again.
	case c.pulledAt[node].IsZero():
		c.pulledAt[node] = after(pullTime)
	case hasPassed(c.pulledAt[node]) && pod.Status.Phase == corev1.PodPending:
		_ = c.UpdatePod(c.ctx, pod, h.MakeReady)
	}
}

func (c *cloud) createExecutors() {
	_, newExecutor, err := c.driver(c.namespace, "cold")
	h.Check(c, err)
	for number := range coldExecutors {
		executor := newExecutor(number + 1)
		executor.Spec.NodeName = ""
		executor.Spec.Containers[0].Resources.Requests = corev1.ResourceList{"cpu": resource.MustParse("1")}
		h.Check(c, c.Create(c.ctx, executor))
	}
}
