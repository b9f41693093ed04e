package jobview

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	h "stoker.dev/stoker/test/harness"
)

func TestStepsOfAStartAddUpEvenIfClocksDiffer(t *testing.T) {
	at := func(seconds int64) *metav1.Time { return new(metav1.Unix(1000+seconds, 0)) }
	attempt := &commonv1.Attempt{StartTime: *at(0)}
	h.Expect(t, "without times", describeStartup(attempt, time.Time{}), "")

	attempt.Startup = &commonv1.Startup{PodCreated: at(2), Scheduled: at(64), ImagePulled: at(63), JVMStarted: at(70)}
	h.Expect(t, "so far", describeStartup(attempt, time.Time{}), "1m10s: queued 2s, scheduling 1m2s, image 0s, JVM 6s")
	h.ExpectPhrases(t, describeStartup(attempt, at(75).Time), "1m15s: ", "JVM 6s, first task 5s")
}
