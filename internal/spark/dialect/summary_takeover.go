package dialect

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// DefaultServiceAccountUser is a Resource for which `stoker check` warns that the job moves from the namespace's
// default ServiceAccount to a generated one.
type DefaultServiceAccountUser interface {
	// UsedDefaultServiceAccount only marks the Resource.
	UsedDefaultServiceAccount()
}

// CheckTakeover implements kinds.TakeoverChecker. It lists what the job would lose or newly get under Stoker.
func (k *JobKind) CheckTakeover(
	ctx context.Context, object *kinds.Object, input kinds.TakeoverInput,
) kinds.TakeoverReport {
	resource := k.Open(input.Settings, object)
	report := kinds.TakeoverReport{SpecFindings: input.SpecFindings}
	_, report.UsedDefaultServiceAccount = resource.(DefaultServiceAccountUser)

	phase := commonv1.PhaseNew
	if stored, err := resource.ReadStatus(); err == nil && stored.PreviousState != nil {
		phase = stored.PreviousState.Phase
	}
	hasDriver := phase == commonv1.PhaseStarting || phase == commonv1.PhaseRunning
	hasEnded := phase == commonv1.PhaseSucceeded || phase == commonv1.PhaseFailed
	if input.IsScheduledRun && !hasDriver {
		return report
	}

	var defaults string
	if name := k.Preview(input.Settings, object).DefaultsFrom; name != "" {
		files, err := input.Cluster.ConfigMapData(ctx, name)
		if err != nil && !apierrors.IsNotFound(err) {
			report.ConfigMapError = fmt.Errorf("its %s cannot be read: %w", sparkconf.DefaultsFile, err)
		}
		defaults = files[sparkconf.DefaultsFile]
	}

	report.Changes = MigrationChanges(resource, hasDriver, defaults)
	if hasEnded {
		// No change can alter the results of a job that has ended.
		for i := range report.Changes {
			report.Changes[i].Severity = finding.Warning
		}
	}
	return report
}
