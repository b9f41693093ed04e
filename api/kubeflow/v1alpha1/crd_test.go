package v1alpha1_test

import (
	"testing"

	"stoker.dev/stoker/test/crd"
)

func TestCRDAcceptsEveryUpstreamField(t *testing.T) {
	crd.ExpectSuperset(t, "sparkconnects.sparkoperator.k8s.io", "testdata/sparkconnect-fields.tsv")
}
