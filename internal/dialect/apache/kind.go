// Package apache is the dialect of the Apache Spark Kubernetes Operator.
package apache

import (
	"crypto/sha256"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/kueue"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

// API is the name of these kinds in --apis.
const API = "apache"

// SparkApplication is the kind of that name.
var SparkApplication = &dialect.Kind{
	GroupVersionKind: apachev1.GroupVersion.WithKind("SparkApplication"),
	OlderVersions:    []string{apachev1.OlderVersion},
	API:              API,
	Plural:           "sparkapplications",
	AccountWord:      "apache",
	Cleanup:          lifecycle.Cleanup{AfterSucceeded: new(atOnce), AfterFailed: new(atOnce)},
	Predecessor:      dialect.Predecessor{JobLabel: apachev1.LabelAppName, Finalizer: "sparkapplications.spark.apache.org/finalizer"},
	Makes:            []schema.GroupVersionKind{policyKind, ingressKind, httpRouteKind, grpcRouteKind, kueue.WorkloadKind},
	Open:             open,
}

var (
	policyKind  = networkingv1.SchemeGroupVersion.WithKind("NetworkPolicy")
	ingressKind = networkingv1.SchemeGroupVersion.WithKind("Ingress")
)

// application is one SparkApplication.
type application struct {
	settings *dialect.Settings
	object   *dialect.Object
	spec     apachev1.SparkApplicationSpec
	// decoded is false if the spec could not be read, and hasControls if not even what a running job obeys could be.
	decoded, hasControls bool
	findings             finding.List
}

func open(settings *dialect.Settings, object *dialect.Object) dialect.Resource {
	a := &application{settings: settings, object: object}
	a.spec, a.decoded = dialect.Decode[apachev1.SparkApplicationSpec](object.Spec, "spec", &a.findings)
	if a.hasControls = a.decoded; !a.decoded {
		type controls struct {
			Suspend          bool                            `json:"suspend"`
			Tolerations      apachev1.ApplicationTolerations `json:"applicationTolerations"`
			commonv1.JobSpec `json:",inline"`
		}
		var kept controls
		kept, a.hasControls = dialect.Decode[controls](object.Spec, "spec", new(finding.List))
		a.spec = apachev1.SparkApplicationSpec{Suspend: kept.Suspend, ApplicationTolerations: kept.Tolerations, JobSpec: kept.JobSpec}
	}
	return a
}

func (a *application) Controls() *commonv1.JobSpec {
	if !a.hasControls {
		return nil
	}
	return &a.spec.JobSpec
}

func (*application) Exposure(*spark.Job) dialect.Exposure { return dialect.Exposure{} }

// fingerprint covers what an attempt is built from.
func (a *application) fingerprint() string {
	if !a.decoded {
		return dialect.Fingerprint(a.object.Spec)
	}
	built := struct {
		apachev1.SparkApplicationSpec `json:",inline"`

		Queue string `json:"queue,omitempty"`
		Class string `json:"priorityClass,omitempty"`
	}{a.spec, a.object.Labels[kueue.LabelQueue], a.object.Labels[kueue.LabelPriorityClass]}
	built.Suspend, built.ApplicationTolerations, built.JobSpec = false, apachev1.ApplicationTolerations{}, commonv1.JobSpec{}
	if built.DeploymentMode == "ClusterMode" {
		built.DeploymentMode = ""
	}
	return dialect.FingerprintOf(built)
}

// AppID implements dialect.Namer.
func (a *application) AppID(attempt int32) string {
	if id := strings.TrimSpace(a.spec.SparkConf[spark.KeyAppID]); id != "" && a.mayChooseID() {
		return id
	}
	return generatedID(a.object, attempt)
}

// mayChooseID is false for a job with a generated account. That is confined by the id, which could be another job's.
func (a *application) mayChooseID() bool {
	accounts, pod := &a.settings.Accounts, a.template(spark.Driver, new(finding.List)).Spec
	named := strings.TrimSpace(a.spec.SparkConf[spark.Driver.ServiceAccountKey()]) + pod.ServiceAccountName + pod.DeprecatedServiceAccount + accounts.Default
	return named != "" || !accounts.Generate
}

// generatedID counts attempts from 0, and is shortened as upstream shortens it.
func generatedID(job *dialect.Object, attempt int32) string {
	const longest, kept = 46, 9
	id := job.Name + "-" + strconv.Itoa(int(attempt-1))
	if len(id) <= longest {
		return id
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%s/%s/%d", job.Namespace, job.Name, attempt-1))
	return fmt.Sprintf("%s-%.*s", strings.TrimSuffix(id[:kept], "."), longest-kept-1, new(big.Int).SetBytes(sum[:]).Text(36))
}
