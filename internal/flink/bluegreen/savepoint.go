package bluegreen

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkkinds"
)

// savepointRetries is how often the savepoint of a switch is retried before the switch is aborted.
const savepointRetries int32 = 2

// newSavepoint returns the FlinkStateSnapshot that requests a savepoint of the active color.
func (d *decision) newSavepoint() *v1beta1.FlinkStateSnapshot {
	options := d.plan.Template.Options.Snapshots
	return &v1beta1.FlinkStateSnapshot{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: d.Object.Namespace,
			Name:      d.savepointName(),
			Labels:    map[string]string{v1beta1.LabelSnapshotTrigger: string(v1beta1.TriggerUpgrade)},
		},
		Spec: v1beta1.FlinkStateSnapshotSpec{
			JobReference: &v1beta1.JobReference{Kind: flinkkinds.Deployment.Kind, Name: d.activeName()},
			BackoffLimit: new(savepointRetries),
			Savepoint: &v1beta1.SavepointSpec{
				Path:            d.plan.Template.SavepointDir,
				FormatType:      options.Format,
				DisposeOnDelete: &options.Dispose,
			},
		},
	}
}

// savepointName returns a name that is new for each start, even if a lost status restarts the count.
func (d *decision) savepointName() string {
	return fmt.Sprintf("%s-savepoint-switch-%d-%d", d.activeName(), d.state.StartNumber, d.state.WaitingSince.Unix())
}
