package resources

import (
	"maps"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

func testJob(mainFile, version string, pairs ...string) *Job {
	job := &Job{
		Name:      "tally",
		Namespace: "jobs",
		Attempt:   Attempt{JobUID: "uid", Number: 1},
		MainFile: sparkconf.Setting{
			Value: "local:///srv/" + mainFile,
		},
		Conf: sparkconf.Conf{sparkconf.KeyImage: {Value: "spark"}},
	}
	job.Version, _ = sparkconf.ParseVersion(version)
	if LanguageOf(mainFile) == JVM {
		job.MainClass.Value = "Tally"
	}
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		job.Conf.Set(key, value, key)
	}
	return job
}

func mustBuild(t *testing.T, job *Job) *Objects {
	t.Helper()
	objects, findings := Build(job)
	if objects == nil {
		t.Fatalf("Build failed: %v", findings)
	}
	return objects
}

func TestMemoryFollowsSpark(t *testing.T) {
	const (
		offHeap     = "spark.memory.offHeap.enabled=true"
		offHeapSize = "spark.memory.offHeap.size=1g"
		python      = "spark.executor.pyspark.memory=100"
	)
	for name, c := range map[string]struct {
		job              *Job
		driver, executor int64
	}{
		"JVM defaults":           {testJob("a.jar", "3.5"), 1408, 1408},
		"Python's larger factor": {testJob("a.py", "3.5", "spark.driver.memory=4097m"), 5735, 1433},
		"R's larger factor":      {testJob("a.R", "3.5"), 1433, 1433},
		"overhead below 384":     {testJob("a.jar", "3.5", "spark.driver.memoryOverhead=100"), 1124, 1408},
		"role's factor wins": {
			testJob("a.jar", "3.5", sparkconf.KeyOverheadFactor+"=1", "spark.executor.memoryOverheadFactor=0.5"), 2048, 1536,
		},
		"least overhead on 4.0": {testJob("a.jar", "4.0", "spark.executor.minMemoryOverhead=1g"), 1408, 2048},
		"least overhead on 3.5": {testJob("a.jar", "3.5", "spark.executor.minMemoryOverhead=1g"), 1408, 1408},
		"executors' extras":     {testJob("a.py", "3.5", offHeap, offHeapSize, python), 1433, 2557},
		"extras that are off":   {testJob("a.jar", "3.5", offHeapSize, python), 1408, 1408},
	} {
		t.Run(name, func(t *testing.T) {
			objects := mustBuild(t, c.job)
			driver := objects.Pod.Spec.Containers[0].Resources.Requests.Memory().Value() >> 20
			executor := objects.Executor.Spec.Containers[0].Resources.Requests.Memory().Value() >> 20
			if driver != c.driver || executor != c.executor {
				t.Errorf("got %d and %d MiB, want %d and %d", driver, executor, c.driver, c.executor)
			}
		})
	}
}

func TestBuildDoesNotChangeTheJob(t *testing.T) {
	job := testJob("a.py", "4.1", "spark.driver.memory=1.5g", "not.spark=x")
	before := maps.Clone(job.Conf)
	if objects, _ := Build(job); objects == nil || !maps.Equal(job.Conf, before) {
		t.Errorf("got the objects %v and the configuration %v, want %v", objects, job.Conf, before)
	}
}

func TestDriverArguments(t *testing.T) {
	const properties = "driver --properties-file /opt/spark/conf/spark.properties "
	for mainFile, want := range map[string]string{
		"a.jar": properties + "--class Tally local:///srv/a.jar",
		"a.py":  properties + "--class org.apache.spark.deploy.PythonRunner local:///srv/a.py",
		"a.R":   properties + "--class org.apache.spark.deploy.RRunner local:///srv/a.R",
	} {
		t.Run(mainFile, func(t *testing.T) {
			driver := mustBuild(t, testJob(mainFile, "3.5")).Pod
			if got := strings.Join(driver.Spec.Containers[0].Args, " "); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestInvalidPropertiesAreRejected(t *testing.T) {
	for property, want := range map[string]string{
		"spark.kubernetes.driver.podTemplateFile=/etc/passwd": "the operator reads no file",
		"spark.kubernetes.driver.pod.featureSteps=a.B":        "classes for a JVM",
		"spark.kubernetes.namespace=other":                    "not the job's own namespace",
		"spark.kubernetes.driver.label.spark-role=x":          "Spark sets the label",
		"spark.kerberos.keytab=local:///keytab":               "only together with spark.kerberos.principal",
		"spark.ui.port=7078":                                  "port 7078 twice",
		"spark.jars=lib.jar":                                  "neither a URL nor an absolute path",
	} {
		t.Run(property, func(t *testing.T) {
			objects, findings := Build(testJob("a.jar", "3.5", property))
			if got := findings.Summary(finding.Error); objects != nil || !strings.Contains(got, want) {
				t.Errorf("got the errors %q, want %q and no objects", got, want)
			}
		})
	}
}
