package decision

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/ownership"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/status/reasons"
)

// CheckEarlierJobStopped returns an error, on which the launch waits, while the driver of a deleted job of the same
// name still runs.
func (in *Input) CheckEarlierJobStopped() error {
	for _, pod := range in.Pods {
		owner := metav1.GetControllerOfNoCopy(pod)
		isOfEarlierJob := owner != nil && owner.Kind == in.Kind.Kind && owner.Name == in.Job.Name && owner.UID != in.Job.UID
		if isOfEarlierJob && ownership.HasKindLabel(pod) && IsDriver(pod) && !HasEnded(pod, in.Now) {
			return &diagnose.ClassifiedError{
				Reason:  reasons.NameTaken,
				Problem: fmt.Sprintf("the pod %s is the driver of an earlier job of this name", pod.Name),
				Remedy:  "waiting for that pod to stop",
			}
		}
	}
	return nil
}

// MarkNewDriver gives the metadata of a driver that is about to be created its finalizer, and the fingerprint by which
// a job that has lost its status can still detect an edit.
func (in *Input) MarkNewDriver(driver *metav1.ObjectMeta) {
	policy := &in.Plan.Policy
	metav1.SetMetaDataAnnotation(
		driver,
		commonv1.AnnotationFingerprint,
		cmp.Or(policy.FingerprintWithoutPlacement, policy.Fingerprint),
	)
	if in.Options.DriverFinalizer {
		in.addOutcomeFinalizer(driver)
	}
}

// SparkDefaultsEvents returns the events that say what the job's spark-defaults.conf has set in the launched plan,
// which the manifest does not show.
func (in *Input) SparkDefaultsEvents(launched *dialect.Plan) (events []kinds.Event) {
	if launched.DefaultKeys != "" {
		events = append(events, kinds.Event{
			Reason: "SparkDefaultsApplied",
			Message: fmt.Sprintf("%s in the ConfigMap %s sets %s", sparkconf.DefaultsFile, launched.DefaultsFrom,
				launched.DefaultKeys),
		})
	}
	aboutFile := slices.DeleteFunc(slices.Clone(launched.Findings), func(found finding.Finding) bool {
		return slices.Contains(in.Plan.Findings, found)
	})
	if len(aboutFile) > 0 {
		events = append(events, kinds.Event{
			Warning: true, Reason: "SparkDefaultsWarning", Message: aboutFile.Summary(finding.Warning),
		})
	}
	return events
}

// Submission is the response of a remote submitter to the request for an attempt's driver.
type Submission struct {
	// Err is nil if the submitter has reported success.
	Err     *diagnose.ClassifiedError
	EndTime time.Time
}

// Verdict says what a submission means for an attempt whose driver pod was not found at the given time. It returns
// either how much longer to wait for the pod, or the error that ends the launch. After a success, the pod may take
// driverGrace to appear.
func (s *Submission) Verdict(driverGrace time.Duration, observed time.Time) (wait time.Duration, err error) {
	deadline, failure := s.EndTime, s.Err
	if failure == nil {
		deadline = deadline.Add(driverGrace)
		failure = &diagnose.ClassifiedError{
			Reason:  reasons.SubmissionFailed,
			Problem: "the submitter reported success, but the job has no driver pod",
			Remedy:  "the submitter must keep the pod's name, labels and owner",
		}
	}
	// Even after an error there may be a pod, so only an observation that began after the deadline counts.
	if timeLeft := deadline.Sub(observed); timeLeft >= 0 {
		return max(timeLeft, time.Millisecond), nil
	}
	return 0, failure
}
