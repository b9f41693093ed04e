package v1beta1_test

import (
	"testing"

	"stoker.dev/stoker/test/crd"
)

// The lists hold the fields of the Apache Flink Kubernetes Operator's CRDs. They omit the contents of pod templates,
// for which Stoker's CRDs have no schema.
func TestCRDsAcceptEveryUpstreamField(t *testing.T) {
	for _, plural := range []string{
		"flinkdeployments", "flinksessionjobs", "flinkstatesnapshots", "flinkbluegreendeployments",
	} {
		crd.ExpectSuperset(t, plural+".flink.apache.org", "testdata/"+plural+"-fields.tsv")
	}
}
