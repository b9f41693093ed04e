package flink

import (
	"strings"

	"github.com/google/uuid"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
)

// DeploymentKind is the kind FlinkDeployment.
var DeploymentKind = v1beta1.GroupVersion.WithKind("FlinkDeployment")

// labelCanary marks a resource that exists only to show that an operator is alive, and has no spec to speak of.
const labelCanary = "flink.apache.org/canary"

// Preview builds the first start of a FlinkDeployment that may not exist yet. The same manifest always gives the same objects.
func Preview(object *dialect.Object) (*Objects, finding.List) {
	var findings finding.List
	if _, isCanary := object.Labels[labelCanary]; isCanary {
		findings.Warn("metadata.labels", "a canary has no cluster", "remove the label "+labelCanary+" to get one")
		return nil, findings
	}
	spec, decoded := dialect.Decode[v1beta1.FlinkDeploymentSpec](object.Spec, "spec", &findings)
	if !decoded {
		return nil, findings
	}
	id := uuid.NewSHA1(uuid.NameSpaceURL, []byte("stoker.dev/preview/"+object.Namespace+"/"+object.Name)).String()
	launch := &Launch{Name: object.Name, Namespace: object.Namespace, Spec: &spec, ID: id, JobID: strings.ReplaceAll(id, "-", "")}
	if spec.Job != nil {
		launch.RestorePath = spec.Job.InitialSavepointPath
	}
	objects, more := Build(launch)
	findings.Add(more...)
	return objects, findings
}
