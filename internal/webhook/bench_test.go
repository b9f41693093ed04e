package webhook

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// BenchmarkAdmission times the answer to an edit, for a job with that many properties, variables and volumes.
func BenchmarkAdmission(b *testing.B) {
	for _, count := range []int{1, 100, 3000} {
		list := func(format string) string {
			var items []string
			for i := range count {
				items = append(items, fmt.Sprintf(format, i))
			}
			return strings.Join(items, ", ")
		}
		role := fmt.Sprintf("{env: [%s], volumeMounts: [%s]}",
			list("{name: V%d, value: text}"), list("{name: v%[1]d, mountPath: /mnt/%[1]d}"))
		spec := fmt.Sprintf("{sparkConf: {%s}, volumes: [%s], driver: %s, executor: %[3]s}",
			list("spark.custom.k%d: text"), list("{name: v%d, emptyDir: {}}"), role)
		body := admissionReview("SparkApplication", spec, "{}")
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.SetBytes(int64(len(body)))
			for b.Loop() {
				response, _ := send(b, http.MethodPost, route, body)
				if !strings.Contains(response.Body.String(), `"allowed":true`) {
					b.Fatalf("%.300s", response.Body)
				}
			}
		})
	}
}
