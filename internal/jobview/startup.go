package jobview

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// describeStartup says where the time of an attempt's start went. firstTask is zero unless the driver or the history
// has reported it.
func describeStartup(attempt *commonv1.Attempt, firstTask time.Time) string {
	startup := attempt.Startup
	if startup == nil {
		return ""
	}

	var parts []string
	reached := attempt.StartTime.Time
	for _, step := range []struct {
		name string
		end  *metav1.Time
	}{
		{"queued", startup.PodCreated},
		{"scheduling", startup.Scheduled},
		{"image", startup.ImagePulled},
		{"JVM", startup.JVMStarted},
		{"executors", startup.ExecutorsReady},
		{"first task", cmp.Or(startup.FirstTask, &metav1.Time{Time: firstTask})},
	} {
		if step.end.IsZero() {
			continue
		}
		// Clocks differ between nodes, and Spark begins with its tasks before the last executors run.
		duration := max(step.end.Sub(reached), 0).Round(time.Second)
		reached = reached.Add(duration)
		parts = append(parts, fmt.Sprint(step.name, " ", duration))
	}
	return fmt.Sprint(reached.Sub(attempt.StartTime.Time), ": ", strings.Join(parts, ", "))
}
