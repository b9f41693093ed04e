package testenv

import (
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"
)

// invariantChecker sees every version of every Spark driver pod, and records the violations of two invariants: a job
// never has two live drivers, and an attempt is never launched twice.
type invariantChecker struct {
	mutex sync.Mutex
	// liveDrivers is by the job's namespace and name, so that it covers a job that is deleted and created again.
	liveDrivers map[string]types.UID
	// launchedDrivers is by the job's UID and the attempt's number.
	launchedDrivers map[string]types.UID
	// violations is by namespace.
	violations map[string][]string
}

// driverInvariants watches the pods of all tests. Each Env reports the violations in its namespace.
var driverInvariants = newInvariantChecker()

func newInvariantChecker() *invariantChecker {
	return &invariantChecker{
		liveDrivers:     map[string]types.UID{},
		launchedDrivers: map[string]types.UID{},
		violations:      map[string][]string{},
	}
}

// handler returns the handler for an informer of pods.
func (c *invariantChecker) handler() cache.ResourceEventHandler {
	return cache.ResourceEventHandlerFuncs{
		AddFunc:    func(pod any) { c.observe(pod.(*corev1.Pod), true) },
		UpdateFunc: func(_, pod any) { c.observe(pod.(*corev1.Pod), true) },
		DeleteFunc: func(pod any) {
			if missed, ok := pod.(cache.DeletedFinalStateUnknown); ok {
				pod = missed.Obj
			}
			c.observe(pod.(*corev1.Pod), false)
		},
	}
}

// observe checks one version of a pod.
func (c *invariantChecker) observe(pod *corev1.Pod, exists bool) {
	owner := metav1.GetControllerOf(pod)
	if pod.Labels["spark-role"] != "driver" || owner == nil {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	report := func(violation string) { c.violations[pod.Namespace] = append(c.violations[pod.Namespace], violation) }

	attempt := fmt.Sprint(owner.UID, "/", pod.Labels["stoker.dev/attempt"])
	if earlier, known := c.launchedDrivers[attempt]; known && earlier != pod.UID {
		report("the attempt " + attempt + " was launched twice")
	}
	c.launchedDrivers[attempt] = pod.UID

	job := pod.Namespace + "/" + owner.Name
	live := c.liveDrivers[job]
	hasEnded := !exists || pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
	switch {
	case hasEnded:
		if live == pod.UID {
			delete(c.liveDrivers, job)
		}
	case live != "" && live != pod.UID:
		report(job + " had two live drivers")
	default:
		c.liveDrivers[job] = pod.UID
	}
}

func (c *invariantChecker) violationsIn(namespace string) []string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.violations[namespace]
}
