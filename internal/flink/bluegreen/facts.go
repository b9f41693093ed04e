// Package bluegreen decides how a FlinkBlueGreenDeployment gets from one colour to the other. It is pure, and deals only
// in FlinkDeployments and FlinkStateSnapshots: it never talks to Flink.
package bluegreen

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/flink"
)

// Input is all that a decision depends on.
type Input struct {
	Object *dialect.Object
	// Written is the resource's spec, and Recorded the last that could work, or nil.
	Written, Recorded *flink.Pair
	Status            v1beta1.BlueGreenStatus
	// Children holds the FlinkDeployments that the resource owns.
	Children map[v1beta1.Colour]*Child
	// Traces holds the newest known path, which may be empty, of each colour whose state has a record.
	Traces map[v1beta1.Colour]string
	// Snapshot is the status of the one that status.savepointTriggerId names, or nil.
	Snapshot *v1beta1.FlinkStateSnapshotStatus
	// Refusal says why the last write of a child or of a snapshot has not worked.
	Refusal Refusal
	Now     time.Time
}

// Refusal has a reason of package lifecycle's.
type Refusal struct{ Reason, Message string }

// Child is one colour's FlinkDeployment.
type Child struct {
	*dialect.Object
	Colour v1beta1.Colour
	Plan   *flink.Plan
	State  v1beta1.FlinkDeploymentStatus
}

// ReadChild reads one.
func ReadChild(settings *dialect.Settings, colour v1beta1.Colour, object *dialect.Object) *Child {
	child := &Child{Object: object, Colour: colour, Plan: flink.ReadDeployment(settings, object, object.Spec)}
	// The schema admits no status that this would fail on.
	_ = json.Unmarshal(object.Status, &child.State)
	return child
}

func (c *Child) isLive() bool { return c != nil && c.DeletionTimestamp == nil }

// isCurrent reports whether Stoker has written the status, and for the spec as it is.
func (c *Child) isCurrent() bool {
	return c.State.Lifecycle != nil && c.State.ObservedGeneration == c.Generation
}

func (c *Child) runs() bool {
	return c.isReady() && c.State.JobStatus.State == v1beta1.FlinkRunning
}

// isReady is true of a job that has finished too.
func (c *Child) isReady() bool {
	return c.isCurrent() && meta.IsStatusConditionTrue(c.State.Conditions, commonv1.ConditionReady)
}

func (c *Child) hasFailed() bool {
	return c.isCurrent() && (c.State.LifecycleState == v1beta1.StateFailed || c.State.LifecycleState == v1beta1.StateRolledBack)
}

// condition says how the child is doing.
func (c *Child) condition() metav1.Condition {
	found := cmp.Or(meta.FindStatusCondition(c.State.Conditions, commonv1.ConditionStalled), meta.FindStatusCondition(c.State.Conditions, commonv1.ConditionReady))
	if found == nil || !c.isCurrent() {
		return metav1.Condition{Reason: ReasonPending, Message: "its spec has not been acted on yet"}
	}
	return *found
}

func (c *Child) job() *v1beta1.JobSpec { return cmp.Or(c.Plan.Job, &v1beta1.JobSpec{}) }

// isOfStart tells the child of a start from one that an earlier start's late request has created.
func (c *Child) isOfStart(number int32) bool {
	noted, isNoted := c.Annotations[commonv1.AnnotationStart]
	return !isNoted || noted == strconv.Itoa(int(number))
}

// serves goes by what the child was made from, since an admission webhook may have changed its spec. One that another
// operator has made has no such note.
func (c *Child) serves(pair *flink.Pair) bool {
	isSame := c.Plan.Fingerprint == pair.Colours[c.Colour].Fingerprint
	if template, isNoted := c.Annotations[commonv1.AnnotationTemplate]; isNoted {
		isSame = template == pair.Template.Fingerprint
	}
	return isSame && !c.isRedeployed(pair) && !flink.IsNew(pair.Template.RestartNonce, c.Plan.RestartNonce)
}

func (c *Child) isRedeployed(pair *flink.Pair) bool {
	return flink.IsNew(pair.Template.Job.SavepointRedeployNonce, c.job().SavepointRedeployNonce)
}

// targetOf identifies all of a template that calls for a start.
func targetOf(pair *flink.Pair) string {
	nonces := pair.Template.Nonces()
	return dialect.FingerprintOf(struct {
		Template          string
		Restart, Redeploy *int64
	}{pair.Template.Fingerprint, nonces.Restart, nonces.Redeploy})
}

// snapshotName is new for each start, even if a lost status has the count begin again.
func snapshotName(parent string, record *v1beta1.Switchover) string {
	return fmt.Sprintf("%s-savepoint-switch-%d-%d", record.Active.Of(parent), record.Number, record.Since.Unix())
}
