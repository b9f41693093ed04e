package v1alpha1_test

import (
	"testing"

	"stoker.dev/stoker/test/crd"
)

func TestCRDsAcceptEveryUpstreamField(t *testing.T) {
	for _, plural := range []string{
		"sparkapplications", "sparkapptemplates", "sparkhistoryservers", "sparkconnectservers",
	} {
		crd.ExpectSuperset(t, plural+".spark.stackable.tech", "testdata/"+plural+"-fields.tsv")
	}
}
