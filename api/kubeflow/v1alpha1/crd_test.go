package v1alpha1_test

import (
	"testing"

	"stoker.dev/stoker/test/crd"
)

func TestCRDAdmitsAllThatUpstreamsDoes(t *testing.T) {
	crd.ExpectSuperset(t, "sparkconnects.sparkoperator.k8s.io", "testdata/sparkconnect-fields.tsv")
}
