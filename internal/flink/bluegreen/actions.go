package bluegreen

import (
	"encoding/json"
	"maps"
	"strconv"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/fleet"
	"stoker.dev/stoker/internal/flink"
)

// Actions is what to do once a status is stored, in this order. Each can be repeated without harm.
type Actions struct {
	// Ingress is the one that is to be there. If it is nil, none is, unless KeepsIngress.
	Ingress      *networkingv1.Ingress
	KeepsIngress bool
	// Delete is a FlinkDeployment, and Forget names one whose record is to go.
	Delete *dialect.Object
	Forget string
	// Snapshot and Create are to be created.
	Snapshot *v1beta1.FlinkStateSnapshot
	Create   *dialect.Object
	Edits    []Edit
}

// Edit is a FlinkDeployment as it has been read, and as it is to be.
type Edit struct{ Before, After *dialect.Object }

// Writes reports whether there is anything to do but for the Ingress.
func (a *Actions) Writes() bool {
	return a.Delete != nil && a.Delete.DeletionTimestamp == nil || a.Forget != "" || a.Snapshot != nil || a.Create != nil || len(a.Edits) > 0
}

func (s *step) ingress() *networkingv1.Ingress {
	ingress := s.pair.Ingresses[s.Active].DeepCopy()
	if ingress != nil {
		meta := flink.BlueGreen.Meta(s.Object, 0)
		ingress.Labels, ingress.OwnerReferences = fleet.Merged(ingress.Labels, meta.Labels), meta.OwnerReferences
		fleet.Stamp(ingress, dialect.FingerprintOf(ingress))
	}
	return ingress
}

func (s *step) savepoint() *v1beta1.FlinkStateSnapshot {
	options := s.pair.Template.Options.Snapshots
	return &v1beta1.FlinkStateSnapshot{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: s.Object.Namespace, Name: snapshotName(s.Object.Name, s.Switchover),
			Labels: map[string]string{v1beta1.LabelSnapshotTrigger: string(v1beta1.TriggerUpgrade)},
		},
		Spec: v1beta1.FlinkStateSnapshotSpec{
			JobReference: &v1beta1.JobReference{Kind: flink.Deployment.Kind, Name: s.nameOf(s.Active)}, BackoffLimit: new(int32(2)),
			Savepoint: &v1beta1.SavepointSpec{Path: s.pair.Template.SavepointDir, FormatType: options.Format, DisposeOnDelete: &options.Dispose},
		},
	}
}

// fill makes an object the template's deployment of that colour, with the path that it first starts from.
func (s *step) fill(object *dialect.Object, colour v1beta1.Colour, path string) {
	isIncoming := s.Phase == v1beta1.SwitchStarting
	fields := map[string]string{"initialSavepointPath": path}
	if child := s.Children[colour]; isIncoming && s.Restore.Initial || child != nil && child.isRedeployed(s.pair) {
		delete(fields, "initialSavepointPath")
	}
	// A suspension waits for the end of a switch.
	if isIncoming && s.Active != "" && s.pair.Template.IsSuspended() {
		fields["state"] = v1beta1.JobRunning
	}
	object.Spec = flink.Steer(s.pair.Colours[colour].Spec, fields)
	object.Labels = fleet.Merged(object.Labels, s.pair.Labels, map[string]string{v1beta1.LabelColour: strings.ToUpper(string(colour))})
	object.Annotations = fleet.Merged(object.Annotations, s.pair.Annotations, map[string]string{
		commonv1.AnnotationTemplate: s.pair.Template.Fingerprint, commonv1.AnnotationFingerprint: dialect.Fingerprint(object.Spec),
	})
}

// Deployment returns the first that a resource would create.
func Deployment(object *dialect.Object, pair *flink.Pair) *dialect.Object {
	s := &step{Input: Input{Object: object}, pair: pair, Switchover: &v1beta1.Switchover{Phase: v1beta1.SwitchStarting, Number: 1, Restore: initially}}
	s.create()
	return s.actions.Create
}

func (s *step) create() {
	colour := s.Active.Other()
	object := &dialect.Object{
		TypeMeta: metav1.TypeMeta{APIVersion: v1beta1.GroupVersion.String(), Kind: flink.Deployment.Kind},
		ObjectMeta: metav1.ObjectMeta{
			Namespace: s.Object.Namespace, Name: s.nameOf(colour), OwnerReferences: flink.BlueGreen.Meta(s.Object, 0).OwnerReferences,
			Annotations: map[string]string{commonv1.AnnotationStart: strconv.Itoa(int(s.Number))},
		},
	}
	// Or else it would start small, and have to be scaled up while it catches up.
	if serving := s.Children[s.Active]; serving != nil && serving.State.Autoscaler != nil && len(serving.State.Autoscaler.Overrides) > 0 &&
		!flink.IsNew(s.pair.Template.Job.AutoscalerResetNonce, serving.job().AutoscalerResetNonce) {
		text, _ := json.Marshal(serving.State.Autoscaler.Overrides) //nolint:errchkjson // Text and numbers.
		object.Annotations[commonv1.AnnotationParallelism] = string(text)
	}
	s.fill(object, colour, s.Restore.Path)
	s.actions.Create = object
}

// write brings a child in line with the template, and reports whether it was not.
func (s *step) write(child *Child, path string) bool {
	after := child.DeepCopy()
	s.fill(after, child.Colour, path)
	if maps.Equal(child.Labels, after.Labels) && maps.Equal(child.Annotations, after.Annotations) {
		return false
	}
	s.actions.Edits = append(s.actions.Edits, Edit{child.Object, after})
	return true
}

// steer changes only some fields of a child's job.
func (s *step) steer(child *Child, fields map[string]string) {
	after := child.DeepCopy()
	after.Spec = flink.Steer(child.Spec, fields)
	metav1.SetMetaDataAnnotation(&after.ObjectMeta, commonv1.AnnotationFingerprint, dialect.Fingerprint(after.Spec))
	s.actions.Edits = append(s.actions.Edits, Edit{child.Object, after})
}
