package v1_test

import (
	"testing"

	"stoker.dev/stoker/test/crd"
)

func TestCRDsAcceptEveryUpstreamField(t *testing.T) {
	for _, plural := range []string{"sparkapplications", "sparkclusters"} {
		crd.ExpectSuperset(t, plural+".spark.apache.org", "testdata/"+plural+"-fields.tsv")
	}
}
