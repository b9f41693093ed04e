package testenv

import (
	"errors"
	"fmt"
	"strings"

	"stoker.dev/stoker/internal/registry"
	"stoker.dev/stoker/internal/spark/dialect/apache"
	"stoker.dev/stoker/internal/spark/dialect/stackable"
	h "stoker.dev/stoker/test/harness"
)

// OnlyAPI returns the chart values of a release that serves one API with all its features, and so has no permissions
// for any other API.
func OnlyAPI(api string) string {
	return "apis.kubeflow=false,apis.flink=false,apis." + api + "=true," +
		"kueue.enabled=true,stackable.findSecretsByLabel=true"
}

// SchemalessCRD returns the manifest of a CRD that accepts any fields.
func SchemalessCRD(group, kind, scope string) string {
	plural := strings.ToLower(kind) + "s"
	if kind == stackable.Template.Kind {
		plural = stackable.Template.Plural
	}
	const manifest = `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
	"metadata": {"name": "%s.%s"},
	"spec": {"group": %[2]q, "scope": %q, "names": {"kind": %q, "plural": %[1]q},
	"versions": [{"name": "v1alpha1", "served": true, "storage": true,
	"schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}]}}`
	return fmt.Sprintf(manifest, plural, group, scope, kind)
}

// withApacheAndStackable installs a release for each of Apache's and Stackable's Spark APIs, and the CRDs of the
// kinds that their jobs refer to.
func withApacheAndStackable(p *h.ControlPlane) {
	p.Prepare = func(p *h.ControlPlane) error {
		args := []string{"create", "--filename=-"}
		for _, route := range []string{"httproutes", "grpcroutes"} {
			args = append(
				args,
				"--filename="+h.ModuleFile(
					"sigs.k8s.io/gateway-api",
					"config/crd/standard/gateway.networking.k8s.io_"+route+".yaml",
				),
			)
		}
		for _, plural := range []string{"workloads", "resourceflavors", "workloadpriorityclasses"} {
			args = append(
				args,
				"--filename="+h.ToolPath("kueue", "config", "components", "crd", "bases", "kueue.x-k8s.io_"+plural+".yaml"),
			)
		}
		_, err := p.Kubectl(
			SchemalessCRD("s3.stackable.tech", "S3Connection", "Namespaced")+SchemalessCRD(
				"s3.stackable.tech", "S3Bucket", "Namespaced",
			),
			args...)
		for _, api := range []string{apache.API.Name, stackable.API.Name} {
			// The first release's policy confines these jobs too.
			err = errors.Join(err, p.InstallChart(api, "--set", OnlyAPI(api)+",confinement.enabled=false"))
		}
		return err
	}
}

// awaitApacheAndStackable waits until the kinds of Apache's and Stackable's APIs can own objects.
func awaitApacheAndStackable() (err error) {
	for _, kind := range h.Must(registry.Select([]string{apache.API.Name, stackable.API.Name})) {
		if !kind.IsReferenceOnly {
			err = errors.Join(
				err,
				h.AwaitOwners(Cluster.ConfigFor(kind.API.Name, kind.API.Name), kind.API.Name, kind.GroupVersionKind),
			)
		}
	}
	return err
}

// WithAPI makes the operator serve one API, under the ServiceAccount of that API's release.
func WithAPI(api string) OperatorOption {
	return func(o *Operator) {
		o.Config = Cluster.ConfigFor(api, api)
		o.Options.Kinds = h.Must(registry.Select([]string{api}))
		o.Options.Settings.ServiceAccounts.RolePrefix = api + "-job-"
		o.Options.Settings.Kueue = true
		o.Options.Settings.SecretsByLabel = true
	}
}
