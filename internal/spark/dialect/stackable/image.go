package stackable

import (
	"cmp"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

const defaultImageRepository = "oci.stackable.tech/sdp"

var invalidLabelCharacter = regexp.MustCompile(`[^-._A-Za-z0-9]`)

// sparkImage is a resource's image, with all defaults applied.
type sparkImage struct {
	name string
	// field is the path of the spec field that selects the image.
	field string
	// versionLabel is the value of the label app.kubernetes.io/version.
	versionLabel string
	sparkVersion sparkconf.Version
	pullPolicy   corev1.PullPolicy
	pullSecrets  []corev1.LocalObjectReference
}

// resolveImage returns the custom image that a spec names, or else Stackable's image for the spec's Spark version.
func resolveImage(spec *v1alpha1.Image, field string, settings *kinds.Settings, findings *finding.List) sparkImage {
	if spec.ProductVersion == "" && spec.Custom == "" {
		findings.AddError(field+".productVersion", "no image is named",
			"set it, as in 4.1.1, and custom for an image of your own")
	}
	image := sparkImage{
		field:        field,
		sparkVersion: dialect.ReadVersion(spec.ProductVersion, field+".productVersion", findings),
		pullPolicy:   cmp.Or(corev1.PullPolicy(spec.PullPolicy), corev1.PullAlways),
	}
	for _, secret := range spec.PullSecrets {
		image.pullSecrets = append(image.pullSecrets, corev1.LocalObjectReference{Name: secret.Name})
	}

	if spec.Custom != "" {
		image.name = spec.Custom
		image.versionLabel = image.sparkVersion.Text
		if spec.Repo != "" || spec.StackableVersion != "" {
			findings.AddWarning(field, "repo and stackableVersion are ignored beside custom", "remove them")
		}
		return image
	}

	repository := strings.TrimSuffix(cmp.Or(spec.Repo, defaultImageRepository), "/")
	tag := spec.ProductVersion + "-stackable" + cmp.Or(spec.StackableVersion, settings.StackableVersion)
	image.name = repository + "/spark-k8s:" + tag
	image.versionLabel = toLabelValue(tag)
	return image
}

// toLabelValue shortens an image tag to the length of a label value, and replaces the characters that are not allowed.
func toLabelValue(tag string) string {
	tag = tag[:min(len(tag), validation.LabelValueMaxLength)]
	return strings.TrimRight(invalidLabelCharacter.ReplaceAllString(tag, "-"), "-._")
}
