package stackable

import (
	"maps"

	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/kinds"
)

// managedByPrefix starts the value of the label app.kubernetes.io/managed-by. The name of the controller in Stackable's
// operator follows it.
const managedByPrefix = "spark.stackable.tech_"

// recommendedLabels returns the app.kubernetes.io labels that Stackable's operator gives all objects of a resource.
func recommendedLabels(object *kinds.Object, appName, controllerName string, image sparkImage) map[string]string {
	return map[string]string{
		v1alpha1.LabelName:      appName,
		v1alpha1.LabelInstance:  object.Name,
		v1alpha1.LabelVersion:   image.versionLabel,
		v1alpha1.LabelManagedBy: managedByPrefix + controllerName,
	}
}

// selectorLabels returns the labels that are safe to use in a selector, because no edit changes them.
func selectorLabels(labels map[string]string) map[string]string {
	selector := maps.Clone(labels)
	delete(selector, v1alpha1.LabelVersion)
	delete(selector, v1alpha1.LabelManagedBy)
	return selector
}
