package decision_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/spark/decision"
	h "stoker.dev/stoker/test/harness"
)

func (j job) executorsDegraded() string {
	if condition := meta.FindStatusCondition(j.Stored.Conditions, commonv1.ConditionExecutorsDegraded); condition != nil {
		return condition.Reason + ": " + condition.Message
	}
	return ""
}

func TestFailureNamesTheManifestsFieldAndItsValue(t *testing.T) {
	for _, c := range []struct {
		spec, log string
		want      []string
	}{
		{
			"driver: {memory: 2g}", "collect-too-much.spark-4.1.2.log",
			[]string{"OutOfMemory: ", "Raise spec.driver.memory; the heap is now 2g."},
		},
		{
			"{type: Python, mainClass: null, mainApplicationFile: 'local:///a.py', executor: {memory: 4g}}",
			"python-worker-killed.spark-3.5.5.log",
			[]string{"ExecutorOutOfMemory: ", "Raise spec.executor.memoryOverhead; the overhead is now 1638m."},
		},
		{
			"sparkConf: {spark.driver.maxResultSize: 2m}", "result-too-large.spark-4.1.2.log",
			[]string{"ResultTooLarge: ", "spec.sparkConf", "which is now 2m"},
		},
		{"image: lake:7", "script-on-s3.spark-3.5.5.log", []string{"MissingConnector: ", "for s3a", "the image lake:7"}},
		{
			"driver: {volumeMounts: [{name: script, mountPath: /app}]}", "missing-script.spark-3.5.5.log",
			[]string{"MissingMainFile: ", "left out the mount at /app", "spec.driver.volumeMounts[0]"},
		},
	} {
		j := newJob(c.spec)
		setExited(j.launch(), corev1.PodFailed, 1)
		j.DriverLog = h.FailureLog(c.log)
		j.reconcile()
		h.ExpectPhrases(t, j.Record().Reason+": "+j.Record().Message, c.want...)
	}
}

func TestDriverWithoutExecutorsIsDegradedAfterAMinute(t *testing.T) {
	j := newJob()
	setRunning(j.launch())
	j.reconcile()
	j.Now = start.Add(50 * time.Second)
	h.Expect(t, "the requeue", j.reconcile().RequeueAfter, 10*time.Second)
	h.Expect(t, "before", j.executorsDegraded(), "")

	j.Now = start.Add(time.Minute)
	outcome := j.reconcile()
	h.ExpectPhrases(t, j.executorsDegraded(), "NoExecutors: ")
	h.Expect(t, "the log is searched", outcome.Preparation.FindExecutorRefusal, true)

	refusal := j.Plan.Policy.Classifier.FindPodRefusal(h.FailureLog("../refusals/pod-security.spark-4.1.2.log"))
	j.Stored, _ = outcome.Status(j.Input, &decision.Prepared{ExecutorRefusal: refusal})
	h.ExpectPhrases(t, j.executorsDegraded(), "AdmissionDenied: ", "violates PodSecurity", "spec.executor.securityContext")
}

func TestDriverThatWantsNoExecutorPodsIsNotDegraded(t *testing.T) {
	j := newJob("sparkConf: {spark.kubernetes.driver.master: 'local[2]'}")
	setRunning(j.launch())
	j.reconcile()
	j.Now = start.Add(time.Hour)
	j.reconcile()
	h.Expect(t, "the condition", j.executorsDegraded(), "")
}

func TestQuotaThatDemandsALimitNamesTheField(t *testing.T) {
	refusal := apierrors.NewForbidden(corev1.Resource("pods"), "a",
		errors.New("failed quota: team: must specify limits.cpu for: spark"))

	j := newJob()
	j.HasResourceQuota = true
	setRunning(j.launch())
	j.Stored, _ = j.reconcile().Status(j.Input, &decision.Prepared{ExecutorRejection: refusal})
	h.ExpectPhrases(t, j.executorsDegraded(), "AdmissionDenied: ", "Set spec.executor.coreLimit, which is now not set")

	j = newJob()
	j.reconcile()
	j.store(decision.AfterFailedLaunch(j.Input, fmt.Errorf("creating the driver: %w", refusal)))
	h.ExpectPhrases(t, j.Record().Message, "Set spec.driver.coreLimit")
}
