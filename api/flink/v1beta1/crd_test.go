package v1beta1_test

import (
	"testing"

	"stoker.dev/stoker/test/crd"
)

// The lists are of the Apache Flink Kubernetes Operator's CRDs, without the insides of pod templates, which ours leave open.
func TestCRDsAdmitAllThatUpstreamsDo(t *testing.T) {
	for _, plural := range []string{"flinkdeployments", "flinksessionjobs", "flinkstatesnapshots", "flinkbluegreendeployments"} {
		crd.ExpectSuperset(t, plural+".flink.apache.org", "testdata/"+plural+"-fields.tsv")
	}
}
