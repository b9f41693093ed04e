package crd_test

import (
	"fmt"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/test/crd"
)

func TestFieldsYieldsEveryPath(t *testing.T) {
	const text = `spec: {versions: [{schema: {openAPIV3Schema: {required: [spec], properties: {
  spec: {required: [args], properties: {args: {items: {type: string}}, labels: {additionalProperties: {type: string}}}},
  status: {type: object}}}}}]}`
	definition := &apiextensionsv1.CustomResourceDefinition{}
	if err := yaml.Unmarshal([]byte(text), definition); err != nil {
		t.Fatal(err)
	}

	var fields []string
	for path, field := range crd.Fields(definition) {
		fields = append(fields, fmt.Sprint(path, ":", field.IsRequired))
	}
	const want = "spec:true spec.args:true spec.args[]:false spec.labels:false spec.labels.*:false status:false"
	if got := strings.Join(fields, " "); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
