package manifest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestTemplateFields(t *testing.T) {
	documents, err := Read(strings.NewReader(`apiVersion: v1
kind: A
metadata: {annotations: {vault: "{{ with secret }}"}}
spec:
  image: "spark:{{SPARK_VERSION}}"
  host: "{{name}}.example.com"
  args: [plain, "{{ ds }}"]
`))
	if err != nil {
		t.Fatal(err)
	}
	if got := documents[0].TemplateFields(); !slices.Equal(got, []string{"spec.args[1]"}) {
		t.Errorf("got %q, want only spec.args[1]", got)
	}
}

func TestUnparsableTemplateIsReportedAtItsFirstExpression(t *testing.T) {
	_, err := Read(strings.NewReader("# {{ comment }}\napiVersion: v1\n{% if a %}\nkind: A\n"))
	if want := "line 3: " + UnrenderedProblem; !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}
