package apache_test

import (
	"strings"
	"testing"

	"stoker.dev/stoker/internal/spark/dialect/apache"
	"stoker.dev/stoker/test/plans"
)

var (
	named   = [2]string{"{name: aa, labels: {a: a}}", "{name: bb, labels: {a: b}}"}
	uris    = [2]string{"s3a://aa", "s3a://bb"}
	parents = [2]string{"{parentRefs: [{name: aa}]}", "{parentRefs: [{name: bb}]}"}
	millis  = [2]string{"2000", "3000"}
)

var sweep = plans.CommonFieldSweep.With(plans.Sweep{
	Values: map[string][2]string{
		".sparkVersion": {
			"4.1.2",
			"3.5.5",
		},
		".jars":                 uris,
		".pyFiles":              uris,
		".sparkRFiles":          uris,
		".files":                uris,
		"Millis":                millis,
		"ForFailure":            millis,
		"ForSchedulingFailure":  millis,
		"Metadata":              named,
		"RouteSpec":             parents,
		".metadata":             {"{labels: {a: a}}", "{labels: {a: b}}"},
		".podTemplateSpec.spec": {"{hostname: aa}", "{hostname: bb}"},
		".serviceSpec":          {"{ports: [{name: a, port: 1}]}", "{ports: [{name: a, port: 2}]}"},
		".ingressSpec":          {"{ingressClassName: aa}", "{ingressClassName: bb}"},
		".statefulSetSpec": {
			"{minReadySeconds: 1}",
			"{minReadySeconds: 2}",
		},
		".horizontalPodAutoscalerSpec": {"{}", "{behavior: {scaleUp: {}}}"},
		".maxWorkers":                  {"3", "4"},
	},
	Companions: map[string]string{
		"driverHttpRouteList[]": "{httpRouteSpec: " + parents[0] + "}",
		"driverGrpcRouteList[]": "{grpcRouteSpec: " + parents[0] + "}",
	},
})

func TestEveryFieldIsHonouredOrWarnedAbout(t *testing.T) {
	tried := sweep.Check(t, kind.Descriptor, nil, func(path string) string {
		if strings.HasSuffix(path, "RetainDurationMillis") {
			return "{applicationTolerations: {resourceRetainPolicy: Always}}"
		}
		return "{}"
	})
	tried += sweep.Check(t, apache.SparkCluster.Descriptor, nil, func(string) string { return "{}" })
	if tried < 70 {
		t.Errorf("only %d fields were tried", tried)
	}
}
