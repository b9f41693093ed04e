package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
)

// validator validates the resources of one kind, with the same code that the operator uses.
type validator struct {
	kind     *kinds.Descriptor
	settings *kinds.Settings
	// quotaReader and accessReviews are nil if the check that uses them is turned off.
	quotaReader   client.Reader
	accessReviews client.Writer
}

// Handle implements admission.Handler.
func (v *validator) Handle(ctx context.Context, request admission.Request) admission.Response {
	object, previous, err := v.decode(request)
	if err != nil {
		log.FromContext(ctx).Info("Rejecting a request that holds no resource of this kind", "because", err.Error())
		return admission.Errored(http.StatusBadRequest, err)
	}
	if previous != nil && bytes.Equal(previous.Spec, object.Spec) {
		return admission.Allowed("")
	}

	rejections, warnings := v.validateSpec(object, previous)
	if len(rejections) == 0 {
		rejections, err = v.checkQuotas(ctx, object, previous)
		if err != nil {
			log.FromContext(ctx).Error(err, "Cannot read the quotas")
			warnings = append(warnings,
				"the job has not been checked against the namespace's quotas, which cannot be read")
		}
	}
	if len(rejections) > 0 {
		return admission.Denied(rejections.Summary(finding.Error)).WithWarnings(warnings...)
	}
	warnings = append(warnings, v.checkPermissions(ctx, object)...)
	return admission.Allowed("").WithWarnings(warnings...)
}

// decode returns the resource in a request, and for an update also the resource before the update.
func (v *validator) decode(request admission.Request) (object, previous *kinds.Object, err error) {
	if requested := schema.GroupVersionKind(request.Kind); requested != v.kind.GroupVersionKind {
		return nil, nil, fmt.Errorf("this route validates %s, and not %s", v.kind.GroupVersionKind, requested)
	}
	object = &kinds.Object{}
	if err := json.Unmarshal(request.Object.Raw, object); err != nil {
		return nil, nil, err
	}
	var old kinds.Object
	if len(request.OldObject.Raw) > 0 {
		if err := json.Unmarshal(request.OldObject.Raw, &old); err != nil {
			return nil, nil, err
		}
	}
	if old.Name == "" {
		return object, nil, nil
	}
	return object, &old, nil
}

// validateSpec returns the errors that reject the request, and all other findings as warnings. An error that the
// resource already had is only a warning, so that a user can still suspend the job or correct a different error.
func (v *validator) validateSpec(object, previous *kinds.Object) (rejections finding.List, warnings []string) {
	var preexisting finding.List
	if previous != nil {
		preexisting = v.kind.Validate(v.settings, previous, nil)
	}
	for _, f := range v.kind.Validate(v.settings, object, previous) {
		if f.Severity == finding.Error && !slices.Contains(preexisting, f) {
			rejections.Add(f)
		} else {
			warnings = append(warnings, f.String())
		}
	}
	return rejections, warnings
}
