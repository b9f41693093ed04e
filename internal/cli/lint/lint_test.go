package lint

import (
	"fmt"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/cli/preview"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest"
)

const (
	specLine     = 4
	firstKeyLine = 11
)

func withUnknownKeys(tb testing.TB, count int) []preview.Input {
	tb.Helper()
	var text strings.Builder
	text.WriteString(`apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata: {name: a}
spec:
  image: flink
  flinkVersion: v1_20
  jobManager: {resource: {memory: 1g}}
  taskManager: {resource: {memory: 1g}}
  job: {jarURI: "local:///a.jar"}
  flinkConfiguration:
`)
	for i := range count {
		fmt.Fprintf(&text, "    kubernetes.operator.unknown.key-%05d: v\n", i)
	}
	documents, err := manifest.Read(strings.NewReader(text.String()))
	if err != nil {
		tb.Fatal(err)
	}
	return []preview.Input{preview.Decode("a.yaml", documents[0], "jobs")}
}

func TestEveryFindingIsReportedAndTheFirstOnesAreLocated(t *testing.T) {
	problems, _ := Check(kinds.DefaultSettings(), withUnknownKeys(t, maxLocatedFindings+1))
	if len(problems) != maxLocatedFindings+1 {
		t.Fatalf("got %d problems, want %d", len(problems), maxLocatedFindings+1)
	}
	if problems[0].Line != specLine || problems[1].Line != firstKeyLine {
		t.Errorf("got the lines %d and %d, want the spec's and the first key's", problems[0].Line, problems[1].Line)
	}
}

func BenchmarkManyUnknownKeys(b *testing.B) {
	for _, count := range []int{2000, 4000, 8000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			inputs := withUnknownKeys(b, count)
			for b.Loop() {
				Check(kinds.DefaultSettings(), inputs)
			}
		})
	}
}
