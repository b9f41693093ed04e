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
	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/scaling"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/manifest/fingerprint"
)

// Actions is what to do once a status is stored, in this order. Each action can be repeated without harm.
type Actions struct {
	// Ingress is the Ingress that should exist. If it is nil, an existing Ingress is deleted unless KeepIngress is set.
	Ingress     *networkingv1.Ingress
	KeepIngress bool

	DeleteChild *kinds.Object
	// DeleteStateRecordOf is the name of a FlinkDeployment whose state record is to be deleted, or empty.
	DeleteStateRecordOf string
	CreateSnapshot      *v1beta1.FlinkStateSnapshot
	CreateChild         *kinds.Object
	EditChildren        []Edit
}

// Edit is a FlinkDeployment as it was read, and as it should be.
type Edit struct{ Before, After *kinds.Object }

// ingress returns the Ingress that leads to the active color, or nil.
func (d *decision) ingress() *networkingv1.Ingress {
	ingress := d.plan.Ingresses[d.state.ActiveColor].DeepCopy()
	if ingress == nil {
		return nil
	}
	childMeta := flinkkinds.BlueGreen.ChildMeta(d.Object, 0)
	ingress.Labels = objectmeta.MergeMaps(ingress.Labels, childMeta.Labels)
	ingress.OwnerReferences = childMeta.OwnerReferences
	objectmeta.SetFingerprint(ingress, fingerprint.OfValue(ingress))
	return ingress
}

// FirstDeployment returns the first FlinkDeployment that a FlinkBlueGreenDeployment would create.
func FirstDeployment(object *kinds.Object, plan *flinkplan.BlueGreenPlan) *kinds.Object {
	state := &v1beta1.BlueGreenLifecycle{Phase: v1beta1.SwitchStarting, StartNumber: 1, Restore: fromTemplatePath}
	d := &decision{Input: Input{Object: object}, plan: plan, state: state}
	return d.newChild()
}

// newChild returns the FlinkDeployment of the color that is being started.
func (d *decision) newChild() *kinds.Object {
	object := &kinds.Object{
		TypeMeta: metav1.TypeMeta{APIVersion: v1beta1.GroupVersion.String(), Kind: flinkkinds.Deployment.Kind},
		ObjectMeta: metav1.ObjectMeta{
			Namespace:       d.Object.Namespace,
			Name:            d.otherName(),
			OwnerReferences: flinkkinds.BlueGreen.ChildMeta(d.Object, 0).OwnerReferences,
			Annotations:     map[string]string{commonv1.AnnotationStartNumber: strconv.Itoa(int(d.state.StartNumber))},
		},
	}
	// Without the autoscaler's parallelism, the new job would start small and be scaled up while it catches up.
	if active := d.activeChild(); active != nil {
		overrides := scaling.Overrides(active.status.Autoscaler)
		if len(overrides) > 0 &&
			!flinkplan.IsNewNonce(d.plan.Template.Job.AutoscalerResetNonce, active.job().AutoscalerResetNonce) {
			encoded, _ := json.Marshal(overrides) //nolint:errchkjson // The value holds only text and numbers.
			object.Annotations[commonv1.AnnotationParallelism] = string(encoded)
		}
	}
	d.applyTemplate(object, d.state.ActiveColor.Other(), d.state.Restore.Path)
	return object
}

// applyTemplate gives a FlinkDeployment the template's spec and metadata for that color. initialPath replaces the
// template's initialSavepointPath, except for a start or a redeploy from the template's own path.
func (d *decision) applyTemplate(object *kinds.Object, color v1beta1.Color, initialPath string) {
	isStarting, child := d.state.Phase == v1beta1.SwitchStarting, d.Children[color]
	jobFields := map[string]string{}
	usesTemplatePath := isStarting && d.state.Restore.Initial || child != nil && child.needsRedeploy(d.plan)
	if !usesTemplatePath {
		jobFields["initialSavepointPath"] = initialPath
	}
	// A suspension waits for the end of a switch.
	if isStarting && d.hasActiveColor() && d.plan.Template.IsSuspended() {
		jobFields["state"] = v1beta1.JobRunning
	}

	object.Spec = flinkplan.WithJobFields(d.plan.Colors[color].Spec, jobFields)
	object.Labels = objectmeta.MergeMaps(object.Labels, d.plan.Labels, map[string]string{
		v1beta1.LabelColor: strings.ToUpper(string(color)),
	})
	object.Annotations = objectmeta.MergeMaps(object.Annotations, d.plan.Annotations, map[string]string{
		commonv1.AnnotationTemplateFingerprint: d.plan.Template.Fingerprint,
		commonv1.AnnotationFingerprint:         fingerprint.OfJSON(object.Spec),
	})
	// The child's state record has to outlast a prune of the parent.
	if flinkkinds.IsGitOpsManaged(&d.Object.ObjectMeta) {
		object.Annotations[commonv1.AnnotationAskOnRecreate] = "true"
	}
}

// updateChild has a child edited to follow the template, and reports whether an edit is needed.
// The annotations include a fingerprint of the spec, so comparing the metadata is enough.
func (d *decision) updateChild(child *Child, initialPath string) bool {
	after := child.DeepCopy()
	d.applyTemplate(after, child.color, initialPath)
	if maps.Equal(child.Labels, after.Labels) && maps.Equal(child.Annotations, after.Annotations) {
		return false
	}
	d.actions.EditChildren = append(d.actions.EditChildren, Edit{Before: child.Object, After: after})
	return true
}

// setJobFields has only some fields of a child's spec.job edited.
func (d *decision) setJobFields(child *Child, jobFields map[string]string) {
	after := child.DeepCopy()
	after.Spec = flinkplan.WithJobFields(child.Spec, jobFields)
	metav1.SetMetaDataAnnotation(&after.ObjectMeta, commonv1.AnnotationFingerprint, fingerprint.OfJSON(after.Spec))
	d.actions.EditChildren = append(d.actions.EditChildren, Edit{Before: child.Object, After: after})
}
