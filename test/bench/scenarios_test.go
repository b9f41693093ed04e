//go:build bench

package bench

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	h "stoker.dev/stoker/test/harness"
)

const retriedOnce = "restartPolicy: {type: OnFailure, onFailureRetries: 1, onFailureRetryInterval: 1}"

var scenarios = map[string]func(*scenario){
	"succeed": func(s *scenario) {
		s.submit(noServiceAccount)
		s.end(s.awaitDriver(1), 0)
		s.expectEndAndExpire("COMPLETED", "Succeeded")
	},
	"fail twice": func(s *scenario) {
		s.submit(retriedOnce)
		s.end(s.awaitDriver(1), 1)
		s.end(s.awaitDriver(2), 1)
		s.expectEndAndExpire("FAILED", "ApplicationFailed", "ApplicationFailed")
	},
	"evict": func(s *scenario) {
		s.submit(retriedOnce, noServiceAccount)
		s.evict(s.awaitDriver(1))
		s.end(s.awaitDriver(2), 0)
		s.expectEndAndExpire("COMPLETED", "Evicted", "Succeeded")
	},
	"edit": func(s *scenario) {
		s.submit()
		s.awaitDriver(1)
		s.edit(s.sparkJob(), "{arguments: [again]}")
		s.end(s.awaitDriver(2), 0)
		s.expectEndAndExpire("COMPLETED", "SpecChanged", "Succeeded")
	},
	"delete while it runs": func(s *scenario) {
		s.submit(noServiceAccount)
		s.awaitDriver(1)
		s.remove(s.sparkJob())
		s.awaitGone(s.sparkJob())
	},
	"upgrade Flink": func(s *scenario) {
		job := s.deployment(s.name)
		s.step("applying", func() error { return client.IgnoreAlreadyExists(job.TryApply(flinkSpec())) })
		s.awaitFlinkRunning(1)
		s.edit(job.Object(), "job: {args: [second]}")
		s.awaitFlinkRunning(2)
		s.remove(job.Object())
		s.awaitGone(job.Object())
		s.removeSavepoint()
		history := s.storage(s.name).History()
		s.expect("starts", strings.Join(history.Starts, ", "), "first empty, second")
		s.expect("gaps and repeats", strings.Join(history.Violations, "; "), "")
	},
}

func (s *scenario) sparkJob() client.Object { return h.RawJob(s.namespace, s.name) }

func (s *scenario) submit(patches ...string) {
	job := h.RawJob(s.namespace, s.name, append([]string{spec}, patches...)...)
	s.step("applying", func() error { return client.IgnoreAlreadyExists(s.Create(s.ctx, job)) })
}

// awaitDriver returns the driver of that attempt, once it runs and has been given executors.
func (s *scenario) awaitDriver(attempt int) (driver *corev1.Pod) {
	s.step(fmt.Sprint("waiting for attempt ", attempt), func() (err error) {
		var executor func(int) *corev1.Pod
		if driver, executor, err = s.driver(s.namespace, s.name); err != nil {
			return err
		}
		if seen := driver.Labels[commonv1.LabelAttempt]; seen != fmt.Sprint(attempt) ||
			driver.Status.Phase != corev1.PodRunning {
			return fmt.Errorf("the driver of attempt %s is %s", seen, driver.Status.Phase)
		}
		for number := range executorsEach {
			err = errors.Join(err, client.IgnoreAlreadyExists(s.Create(s.ctx, executor(attempt*executorsEach+number))))
		}
		return err
	})
	return driver
}

// end takes a driver that has gone for one whose end was stored, and whose answer was lost.
func (s *scenario) end(driver *corev1.Pod, code int32) {
	s.step("ending the driver", func() error {
		if err := s.terminatePod(driver, code); !errors.Is(err, h.ErrReplaced) {
			return client.IgnoreNotFound(err)
		}
		return nil
	})
}

func (s *scenario) evict(driver *corev1.Pod) {
	s.step("evicting the driver", func() error {
		eviction := &policyv1.Eviction{
			DeleteOptions: &metav1.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &driver.UID}},
		}
		if err := s.SubResource("eviction").Create(s.ctx, driver.DeepCopy(), eviction); !apierrors.IsConflict(err) {
			return client.IgnoreNotFound(err)
		}
		return nil
	})
}

// expectEndAndExpire compares the job's ending with what the kubelet has started, and has Stoker delete it.
func (s *scenario) expectEndAndExpire(state v1beta2.State, reasons ...string) {
	var ended []string
	s.step("waiting for the end", func() error {
		job := &v1beta2.SparkApplication{}
		if err := s.Get(s.ctx, s.key(), job); err != nil {
			return err
		}
		if job.Status.AppState.State != state {
			return fmt.Errorf("it is %s", job.Status.AppState.State)
		}
		for _, attempt := range job.Status.Attempts {
			ended = append(ended, attempt.Reason)
		}
		return nil
	})
	s.edit(s.sparkJob(), "{timeToLiveSeconds: 1}")
	s.awaitGone(s.sparkJob())
	s.expect("attempts", fmt.Sprint(ended), fmt.Sprint(reasons))
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.expect("drivers started", fmt.Sprint(len(s.started[s.name])), fmt.Sprint(len(reasons)))
}

func (s *scenario) awaitFlinkRunning(attempt int32) {
	s.step(fmt.Sprint("waiting for attempt ", attempt), func() error {
		job := &v1beta1.FlinkDeployment{}
		if err := s.Get(s.ctx, s.key(), job); err != nil {
			return err
		}
		if job.Status.Lifecycle == nil || !h.RunsAttempt(attempt)(&job.Status) {
			return fmt.Errorf("its record is %+v", job.Status.Lifecycle)
		}
		return nil
	})
}

// removeSavepoint expects the record of one, which outlives its job.
func (s *scenario) removeSavepoint() {
	var all v1beta1.FlinkStateSnapshotList
	s.step("listing the snapshots", func() error { return s.List(s.ctx, &all, client.InNamespace(s.namespace)) })
	own := slices.DeleteFunc(all.Items, func(found v1beta1.FlinkStateSnapshot) bool {
		return !strings.HasPrefix(found.Name, s.name+"-savepoint-")
	})
	s.expect("savepoints", fmt.Sprint(len(own)), "1")
	for i := range own {
		s.remove(&own[i])
	}
}
