package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/spark"
)

// Held selects the drivers and the Flink resources that carry Stoker's finalizer.
type Held struct {
	// Namespaces is empty for all but those in Except.
	Namespaces, Except []string
	// Holder is the install that holds them, or empty for any.
	Holder string
	// SkipForbidden passes over a listed namespace in which the caller has no role, as after that namespace is deleted.
	SkipForbidden bool
}

func (h *Held) selects(pod client.Object) bool {
	return (isHeld(pod) || holds(pod)) && !slices.Contains(h.Except, pod.GetNamespace()) &&
		(h.Holder == "" || h.Holder == pod.GetAnnotations()[commonv1.AnnotationHolder])
}

// Release takes Stoker's finalizer off a kind's drivers, or off its resources if it has none, and returns how many had it.
func Release(ctx context.Context, reader client.Reader, writer client.Writer, kind *dialect.Kind, held Held) (int, error) {
	if !kind.IsSpark() && kind.API != flink.API || kind == flink.BlueGreen {
		return 0, nil
	}
	notExecutor, err := labels.NewRequirement(spark.LabelRole, selection.NotEquals, []string{string(spark.Executor)})
	if err != nil {
		return 0, err
	}
	namespaces := held.Namespaces
	if len(namespaces) == 0 {
		namespaces = []string{metav1.NamespaceAll}
	}
	released := 0
	for _, namespace := range namespaces {
		if slices.Contains(held.Except, namespace) {
			continue
		}
		list, letGo := builtin(kind.GroupVersionKind).list(), releaseResource
		selector := client.MatchingLabelsSelector{Selector: labels.Everything()}
		if kind.IsSpark() {
			list, letGo = podKind.list(), release
			selector.Selector = labels.SelectorFromSet(labels.Set{commonv1.LabelKind: kind.Label()}).Add(*notExecutor)
		}
		err := reader.List(ctx, list, client.InNamespace(namespace), selector)
		isShut := held.SkipForbidden && namespace != metav1.NamespaceAll && apierrors.IsForbidden(err)
		if client.IgnoreNotFound(err) != nil && !isShut && !meta.IsNoMatchError(err) {
			return released, fmt.Errorf("listing what is held: %w", err)
		}
		for _, object := range list.Items {
			if !held.selects(&object) {
				continue
			}
			if err := letGo(ctx, writer, &object); err != nil {
				return released, err
			}
			released++
		}
	}
	return released, nil
}

// releaseAll lets go of the drivers of a job that is gone, going or out of scope: no outcome will be stored for them.
func (r *reconciler) releaseAll(ctx context.Context, job client.ObjectKey, holder string) (err error) {
	held := Held{Holder: holder}
	for _, pod := range r.labelledPods(job) {
		switch {
		case !held.selects(pod):
		case holder == "":
			err = errors.Join(err, release(ctx, r.live, pod))
		default:
			// A later version may be held by the job's next install. If it is not, it brings another pass.
			err = errors.Join(err, releaseIf(ctx, r.live, pod, "resourceVersion", pod.ResourceVersion))
		}
	}
	return err
}

func isHeld(pod client.Object) bool {
	return slices.Contains(pod.GetFinalizers(), commonv1.FinalizerOutcome)
}

// release removes our finalizer and no other. The UID cannot change, so the patch fails on a successor of the pod.
func release(ctx context.Context, writer client.Writer, pod client.Object) error {
	return releaseIf(ctx, writer, pod, "uid", string(pod.GetUID()))
}

func releaseIf(ctx context.Context, writer client.Writer, pod client.Object, field, value string) error {
	if !isHeld(pod) {
		return nil
	}
	patch := fmt.Appendf(nil, `{"metadata":{%q:%q,"$deleteFromPrimitiveList/finalizers":[%q]}}`, field, value, commonv1.FinalizerOutcome)
	target := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: pod.GetNamespace(), Name: pod.GetName()}}
	err := writer.Patch(ctx, target, client.RawPatch(types.StrategicMergePatchType, patch))
	if client.IgnoreNotFound(err) != nil && !apierrors.IsConflict(err) {
		return fmt.Errorf("releasing the pod %s/%s: %w", pod.GetNamespace(), pod.GetName(), err)
	}
	return nil
}

func releaseResource(ctx context.Context, writer client.Writer, resource client.Object) error {
	return removeFinalizer(ctx, writer, resource, commonv1.FinalizerState)
}

// removeFinalizer goes by its place, and fails if another has taken that. A custom resource knows no merging patch.
func removeFinalizer(ctx context.Context, writer client.Writer, resource client.Object, finalizer string) error {
	path := fmt.Sprint("/metadata/finalizers/", slices.Index(resource.GetFinalizers(), finalizer))
	patch := fmt.Appendf(nil, `[{"op":"test","path":%[1]q,"value":%[2]q},{"op":"remove","path":%[1]q}]`, path, finalizer)
	if err := writer.Patch(ctx, resource, client.RawPatch(types.JSONPatchType, patch)); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("releasing %s/%s: %w", resource.GetNamespace(), resource.GetName(), err)
	}
	return nil
}
