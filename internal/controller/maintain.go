package controller

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

// maintain does what a live driver needs.
func (p *pass) maintain(ctx context.Context, actions lifecycle.Actions) error {
	if err := errors.Join(p.mark(ctx), p.reportStart(ctx)); err != nil {
		return err
	}
	revises := p.hasOutdatedTemplate()
	if p.plan.Objects == nil || !actions.Repair && !revises {
		return nil
	}
	plan, err := p.fullPlan(ctx)
	if _, isBeyondUs := errors.AsType[*lifecycle.Refusal](err); isBeyondUs {
		p.wakeIn(askAgain)
		return nil
	}
	if err == nil && actions.Repair {
		err = p.createDependents(ctx, plan.Objects)
	}
	if err == nil && actions.OpenGate {
		err = p.patchDriver(ctx, types.StrategicMergePatchType, fmt.Sprintf(`{"schedulingGates":[{"$patch":"delete","name":%q}]}`, commonv1.GateAccount))
	}
	if err == nil && revises {
		err = p.reviseTemplate(ctx, plan.Objects.ConfigMap)
	}
	return err
}

// hasOutdatedTemplate reports whether the job has taken an edit that its driver's template for executors lacks.
func (p *pass) hasOutdatedTemplate() bool {
	record := &p.stored.Record
	if p.plan.Objects == nil || !record.HasDriver() || p.plan.Objects.ConfigMap.Annotations[commonv1.AnnotationFingerprint] != record.Fingerprint {
		return false
	}
	seen := p.cached(p.plan.Objects.ConfigMap)
	return seen != nil && seen.Annotations[commonv1.AnnotationFingerprint] != "" && seen.Annotations[commonv1.AnnotationFingerprint] != record.Fingerprint
}

// reviseTemplate leaves the rest alone. The kubelet brings the file up to date, and the driver reads it for each executor.
func (p *pass) reviseTemplate(ctx context.Context, wanted *corev1.ConfigMap) error {
	patch, err := json.Marshal(corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{UID: p.cached(p.plan.Objects.ConfigMap).UID, Annotations: wanted.Annotations},
		Data:       map[string]string{spark.ExecutorTemplateFile: wanted.Data[spark.ExecutorTemplateFile]},
	})
	if err == nil {
		err = p.live.Patch(ctx, wanted.DeepCopy(), client.RawPatch(types.MergePatchType, patch))
	}
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("revising the executors' template: %w", err)
	}
	return nil
}

// halt has the kubelet stop the driver pod, which keeps its logs.
func (p *pass) halt(ctx context.Context) error {
	return p.patchDriver(ctx, types.MergePatchType, fmt.Sprintf(`{"activeDeadlineSeconds":%d}`, lifecycle.HaltDeadline))
}

// patchDriver changes the spec of that very pod, and not of a successor under its name.
func (p *pass) patchDriver(ctx context.Context, kind types.PatchType, spec string) error {
	patch := fmt.Appendf(nil, `{"metadata":{"uid":%q},"spec":%s}`, p.seen.facts.Driver.UID, spec)
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: p.job.Namespace, Name: p.stored.Record.Newest().DriverPod}}
	if err := p.live.Patch(ctx, pod, client.RawPatch(kind, patch)); client.IgnoreNotFound(err) != nil && !apierrors.IsConflict(err) {
		return fmt.Errorf("changing the driver pod: %w", err)
	}
	return nil
}
