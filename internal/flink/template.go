package flink

import (
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/internal/dialect"
)

const (
	// MainContainer is the one that Flink runs in.
	MainContainer  = "flink-main-container"
	keyMergeByName = operatorPrefix + "pod-template.merge-arrays-by-name"
)

// draft is a pod in the making, with Flink's container held apart from the others.
type draft struct {
	meta      metav1.ObjectMeta
	spec      corev1.PodSpec
	container corev1.Container
}

// draftOf returns a role's template laid over the shared one.
func (b *builder) draftOf(r role) *draft {
	sharedText, ownText, field := rawOf(b.Spec.PodTemplate), rawOf(r.spec(b.Spec).PodTemplate), r.field()+".podTemplate"
	// Each is read alone first, so that a fault is reported where it was written.
	shared, sharedIsSound := dialect.Decode[corev1.Pod](sharedText, "spec.podTemplate", b.findings)
	own, ownIsSound := dialect.Decode[corev1.Pod](ownText, field, b.findings)
	var pod corev1.Pod
	byName := b.flag(keyMergeByName, false)
	if merged := merge(sharedText, ownText, byName); sharedIsSound && ownIsSound && merged != nil {
		if err := json.Unmarshal(merged, &pod); err != nil {
			b.findings.Refuse(field, "this cannot be merged with spec.podTemplate", "give a field the same form in both")
		}
	}
	for i := range min(len(shared.Spec.Containers), len(own.Spec.Containers)) {
		if base, over := shared.Spec.Containers[i].Name, own.Spec.Containers[i].Name; !byName && over != "" && base != "" && base != over {
			b.findings.Warn(dialect.Index(field+".spec.containers", i),
				fmt.Sprintf("lists merge by position, so %s takes the place and the settings of the shared template's %s", over, base),
				"list the containers in the same order, or set "+keyMergeByName+" to true")
		}
	}

	d := &draft{meta: metav1.ObjectMeta{Labels: pod.Labels, Annotations: pod.Annotations}, spec: pod.Spec}
	if at := slices.IndexFunc(d.spec.Containers, func(c corev1.Container) bool { return c.Name == MainContainer }); at >= 0 {
		d.container = d.spec.Containers[at]
		d.spec.Containers = slices.Delete(d.spec.Containers, at, at+1)
	}
	d.container.Name = MainContainer
	for _, other := range slices.Concat(d.spec.Containers, d.spec.InitContainers) {
		if other.Image == "" {
			b.findings.Refuse(field, fmt.Sprintf("the container %q has no image", other.Name), "name one, or call it "+MainContainer+" if Flink runs in it")
		}
	}
	b.addOtherResources(r, &d.container)
	return d
}

// pod puts Flink's container last, as Flink does.
func (d *draft) pod() corev1.PodTemplateSpec {
	pod := corev1.PodTemplateSpec{ObjectMeta: d.meta, Spec: d.spec}
	pod.Spec.Containers = append(slices.Clone(d.spec.Containers), d.container)
	return pod
}

// untyped returns a template without its apiVersion and kind, which mean nothing.
func untyped(template *runtime.RawExtension) *runtime.RawExtension {
	var members map[string]json.RawMessage
	if json.Unmarshal(rawOf(template), &members) != nil {
		return template
	}
	delete(members, "apiVersion")
	delete(members, "kind")
	raw, _ := json.Marshal(members) //nolint:errchkjson // Its parts have all been parsed.
	return &runtime.RawExtension{Raw: raw}
}

// merge lays one JSON value over another: maps key by key, lists item by item, and null over nothing.
func merge(base, over json.RawMessage, byName bool) json.RawMessage {
	var (
		baseMembers, overMembers map[string]json.RawMessage
		baseItems, overItems     []json.RawMessage
		merged                   json.RawMessage
	)
	switch {
	case len(over) == 0 || string(over) == "null":
		return base
	case json.Unmarshal(base, &baseMembers) == nil && baseMembers != nil && json.Unmarshal(over, &overMembers) == nil:
		for key, value := range overMembers {
			baseMembers[key] = merge(baseMembers[key], value, byName)
		}
		merged, _ = json.Marshal(baseMembers) //nolint:errchkjson // Its parts have all been parsed.
	case json.Unmarshal(base, &baseItems) == nil && json.Unmarshal(over, &overItems) == nil:
		merged, _ = json.Marshal(mergeItems(baseItems, overItems, byName)) //nolint:errchkjson // The same.
	default:
		return over
	}
	return merged
}

func mergeItems(base, over []json.RawMessage, byName bool) []json.RawMessage {
	nameOf := func(item json.RawMessage) string {
		var named struct{ Name string }
		_ = json.Unmarshal(item, &named)
		return named.Name
	}
	allNamed := byName && !slices.ContainsFunc(slices.Concat(base, over), func(item json.RawMessage) bool { return nameOf(item) == "" })
	for at, item := range over {
		if allNamed {
			at = slices.IndexFunc(base, func(other json.RawMessage) bool { return nameOf(other) == nameOf(item) })
		}
		if at >= 0 && at < len(base) {
			base[at] = merge(base[at], item, byName)
		} else {
			base = append(base, item)
		}
	}
	return base
}
