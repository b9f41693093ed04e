package inspect

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/flink/upgrade"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/preview"
	"stoker.dev/stoker/internal/view"
	"stoker.dev/stoker/internal/why"
)

func (c *Cluster) podsOf(ctx context.Context, job *view.Job, narrower string) (pods []corev1.Pod, err error) {
	for _, selector := range job.Selectors() {
		list, err := c.Core.CoreV1().Pods(job.Namespace).List(ctx, metav1.ListOptions{LabelSelector: selector + narrower})
		if err != nil {
			return nil, err
		}
		pods = append(pods, list.Items...)
	}
	return pods, nil
}

// stuckPodsAsked bounds the requests for events. The pods of one job are mostly stuck alike.
const stuckPodsAsked = 3

// Detail adds what it can to a job. What the user may not read becomes a gap, since the status alone says much.
func (c *Cluster) Detail(ctx context.Context, job *view.Job) *view.Detail {
	d := &view.Detail{Job: job}
	pods, err := c.podsOf(ctx, job, "")
	noteGap(d, "its pods", err)
	subjects := []types.UID{job.Object.UID}
	for _, pod := range pods {
		if pod.Status.Phase == corev1.PodPending && len(subjects) <= stuckPodsAsked {
			subjects = append(subjects, pod.UID)
		}
	}
	for _, uid := range subjects {
		events, err := c.Core.CoreV1().Events(job.Namespace).List(ctx, metav1.ListOptions{FieldSelector: "involvedObject.uid=" + string(uid)})
		if noteGap(d, "its events", err); err != nil {
			break
		}
		d.Events = append(d.Events, events.Items...)
	}
	slices.SortStableFunc(d.Events, func(a, b corev1.Event) int { return view.TimeOf(&a).Compare(view.TimeOf(&b)) })
	if d.Pods = job.PodsOf(pods, d.Events, time.Now()); job.Flink != nil && job.Flink.HasJob {
		d.Snapshots, err = c.snapshotsOf(ctx, job)
		noteGap(d, "its snapshots", err)
	}
	return d
}

func noteGap(d *view.Detail, what string, err error) {
	if err != nil {
		d.Gaps = append(d.Gaps, view.Line(fmt.Sprintf("%s: %v", what, err)))
	}
}

func (c *Cluster) snapshotsOf(ctx context.Context, job *view.Job) (snapshots []view.Snapshot, err error) {
	served, err := c.Kind(ctx, flink.Snapshot)
	if served == nil {
		return nil, err
	}
	ofJob := client.MatchingLabels{v1beta1.LabelJobKind: job.Kind, v1beta1.LabelJobName: job.Name}
	objects, _, err := served.Objects(ctx, client.InNamespace(job.Namespace), ofJob)
	for _, object := range objects {
		snapshots = append(snapshots, view.SnapshotOf(object))
	}
	slices.SortStableFunc(snapshots, func(a, b view.Snapshot) int { return a.Created.Compare(b.Created.Time) })
	return snapshots, err
}

// Preview plans a job among the objects of its namespace.
func (c *Cluster) Preview(ctx context.Context, settings *dialect.Settings, kind *dialect.Kind, object *dialect.Object) preview.Preview {
	return preview.Of(settings, kind, object, &library{c, ctx, object.Namespace})
}

// Facts gathers all that a diagnosis takes.
func (c *Cluster) Facts(ctx context.Context, job *view.Job) *why.Facts {
	// What is read of the preview is the same under any install's settings.
	settings := dialect.DefaultSettings()
	settings.Kueue, settings.FlinkTLS, settings.Accounts.Annotations = true, true, []string{"*"}
	f := &why.Facts{Detail: c.Detail(ctx, job), Preview: c.Preview(ctx, settings, job.Type, job.Object), Now: time.Now()}
	var err error
	f.Log, err = c.failureLog(ctx, f.Detail)
	if noteGap(f.Detail, "its log", err); why.NeedsInstall(f.Detail, f.Now) {
		f.Install = c.installFor(ctx, job)
	}
	return f
}

const tailLines = 300

// failureLog returns nothing if nothing has failed, or if its log has gone.
func (c *Cluster) failureLog(ctx context.Context, d *view.Detail) (string, error) {
	lead, failed := d.Lead(), why.LastFailure(d.Job)
	options := &corev1.PodLogOptions{TailLines: new(int64(tailLines)), LimitBytes: new(int64(1 << 20))}
	switch {
	// A session cluster's log tells of other jobs too.
	case d.Flink != nil && d.Flink.Session == "" && lead != nil && (len(d.Troubles()) > 0 || d.Reason == upgrade.ReasonJobPending):
		options.Previous = lead.Restarts > 0 && lead.State == lifecycle.ExecutorRunning && d.Reason == upgrade.ReasonJobManagerLost
	case d.Flink != nil, failed == nil:
		return "", nil
	case lead == nil || lead.Object.UID != failed.DriverUID:
		text, err := c.savedLog(ctx, d.Job, failed)
		return text, client.IgnoreNotFound(err)
	}
	if !hasLog(lead.Status()) {
		return "", nil
	}
	options.Container = lead.Container
	// A node that is gone keeps the API server waiting.
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	text, err := c.Core.CoreV1().Pods(d.Namespace).GetLogs(lead.Name, options).Do(ctx).Raw()
	if err != nil {
		return "", client.IgnoreNotFound(err)
	}
	return string(text), nil
}
