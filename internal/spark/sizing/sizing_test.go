package sizing

import (
	"fmt"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/sparkpod"
)

// newCalculator returns a Calculator for a JVM job on Spark 3.5 with properties of the form KEY=VALUE.
func newCalculator(properties ...string) *Calculator {
	conf := sparkconf.Conf{sparkconf.KeyOverheadFactor: {Value: "0.1"}}
	for _, property := range properties {
		key, value, _ := strings.Cut(property, "=")
		conf.Set(key, value, key)
	}
	job := Job{Version: sparkconf.Version{Major: 3, Minor: 5}, HasExecutorPods: true}
	return NewCalculator(job, conf, new(finding.List))
}

func TestExecutorDemand(t *testing.T) {
	const dynamic = sparkconf.KeyDynamicAllocation + "=true"
	for name, c := range map[string]struct {
		properties []string
		want       ExecutorDemand
	}{
		"default":            {nil, ExecutorDemand{Min: 2}},
		"fixed number":       {[]string{"spark.executor.instances=5"}, ExecutorDemand{Min: 5}},
		"dynamic, from zero": {[]string{dynamic}, ExecutorDemand{Initial: 1}},
		"dynamic, with bounds": {
			[]string{dynamic, keyMinExecutors + "=2", keyInitialExecutors + "=4"},
			ExecutorDemand{Initial: 4, Min: 2},
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := newCalculator(c.properties...).ExecutorDemand(); got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
		})
	}
}

func TestSetResourceRequirements(t *testing.T) {
	for name, c := range map[string]struct {
		properties  []string
		memoryLimit string
		// want is the CPU request, memory request and memory limit, or a part of the error.
		want string
	}{
		"defaults":             {nil, "", "1 1408Mi 1408Mi"},
		"fractional CPU":       {[]string{"spark.kubernetes.driver.request.cores=500m"}, "", "500m 1408Mi 1408Mi"},
		"memory limit":         {nil, "2g", "1 1408Mi 2Gi"},
		"limit in bytes":       {nil, "2147483648", "1 1408Mi 2Gi"},
		"memory limit too low": {nil, "1g", "below the 1408Mi"},
		"CPU limit too low":    {[]string{"spark.kubernetes.driver.limit.cores=500m"}, "", "below the request of 1"},
		"heap too small":       {[]string{"spark.driver.memory=400m"}, "", "at least 450m"},
	} {
		t.Run(name, func(t *testing.T) {
			calculator := newCalculator(c.properties...)
			pod := sparkpod.NewBuilder(sparkconf.Driver, &sparkpod.RoleSpec{}, sparkpod.DriverContainer)
			calculator.SetResourceRequirements(pod, sparkconf.Setting{Value: c.memoryLimit})

			got := calculator.findings.Summary(finding.Error)
			if got == "" {
				result := pod.SparkContainer.Resources
				got = fmt.Sprint(result.Requests.Cpu(), result.Requests.Memory(), result.Limits.Memory())
			}
			if !strings.Contains(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestNormalizeMemoryProperties(t *testing.T) {
	for value, want := range map[string]string{"4g": "4g", "1.5Gi": "1536m", "512": "512m", "lots": "lots"} {
		calculator := newCalculator("spark.driver.memory=" + value)
		calculator.NormalizeMemoryProperties()
		if got := calculator.conf.Get("spark.driver.memory"); got != want {
			t.Errorf("%q becomes %q, want %q", value, got, want)
		}
	}
}
