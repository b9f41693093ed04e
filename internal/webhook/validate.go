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

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
)

// validator judges the jobs of one kind by the plan that the operator would make.
type validator struct {
	kind     *dialect.Kind
	settings *dialect.Settings
	quotas   client.Reader
}

// Handle implements admission.Handler.
func (v *validator) Handle(ctx context.Context, request admission.Request) admission.Response {
	var job, old dialect.Object
	err := json.Unmarshal(request.Object.Raw, &job)
	if err == nil && len(request.OldObject.Raw) > 0 {
		err = json.Unmarshal(request.OldObject.Raw, &old)
	}
	if sent := schema.GroupVersionKind(request.Kind); sent != v.kind.GroupVersionKind {
		err = fmt.Errorf("this route validates %s, and not %s", v.kind.GroupVersionKind, sent)
	}
	if err != nil {
		log.FromContext(ctx).Info("Refusing a request that holds no job", "because", err.Error())
		return admission.Errored(http.StatusBadRequest, err)
	}
	if old.Name != "" && bytes.Equal(old.Spec, job.Spec) {
		return admission.Allowed("")
	}

	// A fault that the job already had must not keep anyone from suspending it, or from mending another.
	var known, refusals finding.List
	var before *dialect.Object
	if old.Name != "" {
		known, before = v.kind.Findings(v.settings, &old, nil), &old
	}
	var warnings []string
	for _, f := range v.kind.Findings(v.settings, &job, before) {
		if f.Severity == finding.Error && !slices.Contains(known, f) {
			refusals.Add(f)
		} else {
			warnings = append(warnings, f.String())
		}
	}
	if len(refusals) == 0 && v.quotas != nil && v.kind.IsSpark() {
		if refusals, err = v.checkQuotas(ctx, &job, before); err != nil {
			log.FromContext(ctx).Error(err, "Cannot read the quotas")
			warnings = append(warnings, "the job has not been checked against the namespace's quotas, which cannot be read")
		}
	}
	if len(refusals) > 0 {
		return admission.Denied(refusals.Summary(finding.Error)).WithWarnings(warnings...)
	}
	return admission.Allowed("").WithWarnings(warnings...)
}
