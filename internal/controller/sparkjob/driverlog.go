package sparkjob

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/kube/podlog"
	"stoker.dev/stoker/internal/spark/decision"
	"stoker.dev/stoker/internal/spark/lifecycle"
)

const (
	// savedLogBytes is how much of a failed driver's log is kept in a Secret.
	savedLogBytes = 64 << 10
	// refusalTTL is how often the log of a driver without executors is read.
	refusalTTL = time.Minute
	// An outcome waits only briefly for a log, whose node may be gone. The deletion of a pod can wait longer.
	logTimeoutForOutcome     = 2 * time.Second
	logTimeoutBeforeDeletion = 10 * time.Second
)

// readDriverLog returns the end of a failed driver's log, if the decision needs that log. For a pod that never ran, or
// whose node is gone, it returns "".
func (r *reconciliation) readDriverLog(ctx context.Context) string {
	timeout := logTimeoutForOutcome
	switch r.input.NeededDriverLog() {
	case decision.LogNotNeeded:
		return ""
	case decision.LogBeforeDeletion:
		timeout = logTimeoutBeforeDeletion
	case decision.LogForOutcome:
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	text, err := r.readLogOfDriver(ctx)
	if err != nil {
		log.FromContext(ctx).Info("The failed driver has no log to keep", "because", err.Error())
	}
	return text
}

func (r *reconciliation) readLogOfDriver(ctx context.Context) (string, error) {
	driver := r.input.DriverPod()
	container := lifecycle.ObserveDriver(driver, diagnose.PodContext{Now: r.input.Now}).Container
	return r.client.ReadLog(ctx, driver.Namespace, podlog.Tail{Pod: driver.Name, Container: container})
}

// findExecutorRefusal searches a running driver's log for the API server's refusal of an executor.
func (r *reconciliation) findExecutorRefusal(ctx context.Context) diagnose.Problem {
	refusal, _ := r.executorRefusals.Get(string(r.input.DriverPod().UID), func() (diagnose.Problem, error) {
		ctx, cancel := context.WithTimeout(ctx, logTimeoutForOutcome)
		defer cancel()
		// Without the log, the status still says that the job has no executors.
		text, _ := r.readLogOfDriver(ctx)
		return r.outcome.Plan.Policy.Classifier.FindPodRefusal(text), nil
	})
	return refusal
}

// saveDriverLog saves the observed end of the driver's log, and returns the name of the Secret, or "" after an error.
func (r *reconciliation) saveDriverLog(ctx context.Context, writer *framework.Writer, attempt int32) string {
	job := r.input.Job
	metadata := r.kind.ChildMeta(job, attempt)
	metadata.Name = fmt.Sprintf("%s-log-%d-%.8s", job.Name, attempt, job.UID)
	metadata.Labels[commonv1.LabelLogTail] = "true"

	isStale := func(err error) bool { return errors.Is(err, framework.ErrStale) }
	isRetriable := func(err error) bool { return !apierrors.IsForbidden(err) && !isStale(err) }
	err := retry.OnError(retry.DefaultRetry, isRetriable, func() error {
		return createLogSecret(ctx, writer, &metadata, r.input.DriverLog[max(0, len(r.input.DriverLog)-savedLogBytes):])
	})
	if err == nil {
		return metadata.Name
	}
	if !isStale(err) {
		log.FromContext(ctx).Error(err, "Cannot keep the failed driver's log")
	}
	return ""
}

// createLogSecret puts a log into a Secret, because fewer people may read a Secret than a log. An empty ConfigMap owns
// the Secret and is deleted in its place, so that the operator needs no permission to read or delete any Secret.
func createLogSecret(ctx context.Context, writer *framework.Writer, metadata *metav1.ObjectMeta, text string) error {
	owner := &corev1.ConfigMap{TypeMeta: gvk.TypeMeta(gvk.ConfigMap), ObjectMeta: *metadata.DeepCopy()}
	if err := writer.CreateForAttempt(ctx, owner); err != nil {
		return err
	}
	secret := &corev1.Secret{
		ObjectMeta: *metadata.DeepCopy(),
		Type:       "stoker.dev/log-tail",
		Immutable:  new(true),
		Data:       map[string][]byte{"log": []byte(text)},
	}
	secret.OwnerReferences = ownedByConfigMap(owner)
	return client.IgnoreAlreadyExists(writer.Create(ctx, secret))
}

func ownedByConfigMap(configMap metav1.Object) []metav1.OwnerReference {
	return []metav1.OwnerReference{
		{APIVersion: "v1", Kind: gvk.ConfigMap.Kind, Name: configMap.GetName(), UID: configMap.GetUID()},
	}
}
