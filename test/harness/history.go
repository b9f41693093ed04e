package harness

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	"stoker.dev/stoker/test/consumers"
)

// History holds every version of every SparkApplication of Kubeflow's API in a namespace.
type History struct {
	t        testing.TB
	mutex    sync.Mutex
	versions map[types.UID][]*v1beta2.SparkApplication
	newest   map[string]types.UID
}

// RecordJobs watches the SparkApplications of a namespace. When the test ends, package consumers checks each job's
// sequence of statuses.
func (c *Cluster) RecordJobs(t testing.TB, namespace string) *History {
	t.Helper()
	h := &History{t: t, versions: map[types.UID][]*v1beta2.SparkApplication{}, newest: map[string]types.UID{}}
	// Raw objects, as the operator watches them, since some tests store a job that cannot be decoded.
	scheme := runtime.NewScheme()
	kubeflow.SparkApplication.AddToScheme(scheme)
	raw := Must(client.NewWithWatch(c.Config, client.Options{Scheme: scheme, Mapper: c.RESTMapper()}))
	list := &kinds.ObjectList{}
	Check(t, raw.List(t.Context(), list, client.InNamespace(namespace)))
	for i := range list.Items {
		h.add(consumers.Read(&list.Items[i]))
	}
	watcher := Must(watchtools.NewRetryWatcherWithContext(t.Context(), list.ResourceVersion, &cache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return raw.Watch(ctx, &kinds.ObjectList{}, &client.ListOptions{Namespace: namespace, Raw: &options})
		},
	}))
	go func() {
		for event := range watcher.ResultChan() {
			if object, ok := event.Object.(*kinds.Object); ok {
				h.add(consumers.Read(object))
			}
		}
	}()
	t.Cleanup(func() {
		<-watcher.Done()
		h.mutex.Lock()
		defer h.mutex.Unlock()
		for _, versions := range h.versions {
			// A status that the previous operator wrote is not checked.
			own := slices.DeleteFunc(
				slices.Clone(versions), func(job *v1beta2.SparkApplication) bool { return job.Status.Lifecycle == nil },
			)
			if err := consumers.CheckHistory(own); err != nil {
				t.Errorf("the statuses of %s would mislead: %v", versions[0].Name, err)
			}
		}
	})
	return h
}

func (h *History) add(job *v1beta2.SparkApplication) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.versions[job.UID] = append(h.versions[job.UID], job)
	h.newest[job.Name] = job.UID
}

// Versions returns the versions of the newest job of that name, oldest first.
func (h *History) Versions(name string) []*v1beta2.SparkApplication {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return slices.Clone(h.versions[h.newest[name]])
}

// Names returns the names of all jobs that there have been, in order, each as often as it was created.
func (h *History) Names() (names []string) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for _, versions := range h.versions {
		names = append(names, versions[0].Name)
	}
	slices.Sort(names)
	return names
}

// States returns the states that a job has been through.
func (h *History) States(name string) []v1beta2.State {
	var states []v1beta2.State
	for _, job := range h.Versions(name) {
		if state := job.Status.AppState.State; state != "" {
			states = append(states, state)
		}
	}
	return slices.Compact(states)
}

// Await waits until the job's status is up to date with its spec and passes the check.
func (h *History) Await(name, what string, check func(*v1beta2.SparkApplication) bool) *v1beta2.SparkApplication {
	h.t.Helper()
	var job *v1beta2.SparkApplication
	Eventually(h.t, func() error {
		versions := h.Versions(name)
		if len(versions) == 0 {
			return fmt.Errorf("there is no job %s", name)
		}
		job = versions[len(versions)-1]
		if job.Status.Lifecycle == nil || job.Status.ObservedGeneration != job.Generation || !check(job) {
			return fmt.Errorf("%s is not %s; it went through %v to %+v", name, what, h.States(name), job.Status.Lifecycle)
		}
		return nil
	})
	return job
}

// AwaitState waits until the job is in a state.
func (h *History) AwaitState(name string, state v1beta2.State) *v1beta2.SparkApplication {
	h.t.Helper()
	return h.Await(
		name, string(state), func(job *v1beta2.SparkApplication) bool { return job.Status.AppState.State == state },
	)
}

// ExpectStates fails the test unless the job went through exactly these states.
func (h *History) ExpectStates(name string, want ...v1beta2.State) {
	h.t.Helper()
	if got := h.States(name); !slices.Equal(got, want) {
		h.t.Errorf("%s went through %v, want %v", name, got, want)
	}
}
