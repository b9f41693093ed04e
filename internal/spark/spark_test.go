package spark

import (
	"maps"
	"strings"
	"testing"

	"github.com/magiconair/properties"
	"k8s.io/apimachinery/pkg/util/validation"
	"pgregory.net/rapid"

	"stoker.dev/stoker/internal/finding"
	_ "stoker.dev/stoker/test/seed"
)

func TestParseSize(t *testing.T) {
	for text, want := range map[string]Size{
		"512m": 512 * MiB, "4g": 4 * GiB, "4G": 4 * GiB, "4Gi": 4 * GiB, "4gb": 4 * GiB, "4GiB": 4 * GiB, "4 GB": 4 * GiB,
		"1.5g": 1536 * MiB, ".5g": 512 * MiB, "0.1g": 107374182, "1000": 1000 * MiB, "512Mi": 512 * MiB, "2t": 2 * TiB, "100b": 100, "0": 0,
	} {
		if got, err := ParseSize(text, MiB); err != nil || got != want {
			t.Errorf("ParseSize(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
	for _, text := range []string{"", "g", "-1g", "4x", "1,5g", "1e3", "4 g b", "4ib", "1/2g", "9999999p", "99999999999999999999"} {
		if got, err := ParseSize(text, MiB); err == nil {
			t.Errorf("ParseSize(%q) = %d, want an error", text, got)
		}
	}
}

func TestParseVersion(t *testing.T) {
	for text, want := range map[string]Version{
		"3.5.5": {3, 5, "3.5.5"}, "v4.0": {4, 0, "4.0"}, "4": {4, 0, "4"}, "3.10.1": {3, 10, "3.10.1"},
		"3.5.0-amzn-1": {3, 5, "3.5.0-amzn-1"}, "4.2.0-preview1": {4, 2, "4.2.0-preview1"},
	} {
		if got, err := ParseVersion(text); err != nil || got != want {
			t.Errorf("ParseVersion(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "latest", "3.5.", "3.5 beta", "{{ version }}"} {
		if got, err := ParseVersion(text); err == nil {
			t.Errorf("ParseVersion(%q) = %v, want an error", text, got)
		}
	}
}

func testJob(mainFile, version string, pairs ...string) *Job {
	job := &Job{
		Name: "tally", Namespace: "jobs", Attempt: Attempt{JobUID: "uid", Number: 1},
		MainFile: Setting{Value: "local:///srv/" + mainFile}, Conf: Conf{KeyImage: {Value: "spark"}},
	}
	job.Version, _ = ParseVersion(version)
	if LanguageOf(mainFile) == JVM {
		job.MainClass.Value = "Tally"
	}
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		job.Conf.Set(key, value, key)
	}
	return job
}

func TestMemoryFollowsSpark(t *testing.T) {
	const offHeap, offHeapSize, python = "spark.memory.offHeap.enabled=true", "spark.memory.offHeap.size=1g", "spark.executor.pyspark.memory=100"
	for name, c := range map[string]struct {
		job              *Job
		driver, executor int64
	}{
		"JVM defaults":           {testJob("a.jar", "3.5"), 1408, 1408},
		"Python's larger factor": {testJob("a.py", "3.5", "spark.driver.memory=4097m"), 5735, 1433},
		"R's larger factor":      {testJob("a.R", "3.5"), 1433, 1433},
		"overhead below 384":     {testJob("a.jar", "3.5", "spark.driver.memoryOverhead=100"), 1124, 1408},
		"role's factor wins":     {testJob("a.jar", "3.5", KeyOverheadFactor+"=1", "spark.executor.memoryOverheadFactor=0.5"), 2048, 1536},
		"least overhead on 4.0":  {testJob("a.jar", "4.0", "spark.executor.minMemoryOverhead=1g"), 1408, 2048},
		"least overhead on 3.5":  {testJob("a.jar", "3.5", "spark.executor.minMemoryOverhead=1g"), 1408, 1408},
		"executors' extras":      {testJob("a.py", "3.5", offHeap, offHeapSize, python), 1433, 2557},
		"extras that are off":    {testJob("a.jar", "3.5", offHeapSize, python), 1408, 1408},
	} {
		b := &builder{reader: reader{conf: c.job.Conf, findings: new(finding.List)}, job: c.job, language: LanguageOf(c.job.MainFile.Value)}
		b.addJobProperties()
		if driver, executor := b.memoryOf(Driver).total(), b.memoryOf(Executor).total(); driver != c.driver || executor != c.executor {
			t.Errorf("%s: got %d and %d MiB, want %d and %d", name, driver, executor, c.driver, c.executor)
		}
	}
}

// Running jobs carry these in labels, and their statuses derive them anew at each write.
func TestAttemptIDsNeverChange(t *testing.T) {
	attempt := Attempt{JobUID: "bfd2cde5-c04a-43b5-9187-0d2512cc4a54", Number: 1}
	if id, appID := attempt.ID(), attempt.AppID(); id != "a8383c14-590e-55b4-8897-3c72c4d7d43c" || appID != "spark-a8383c14590e55b488973c72c4d7d43c" {
		t.Errorf("got %s and %s", id, appID)
	}
}

func TestAnyAppNameGivesValidNames(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := namesFor(rapid.StringN(0, 300, -1).Draw(t, "name"), Attempt{JobUID: "uid", Number: rapid.Int32().Draw(t, "attempt")})
		for _, problems := range [][]string{
			validation.IsDNS1035Label(n.service), validation.IsDNS1123Subdomain(n.prefix + "-driver-pvc-10"),
			validation.IsDNS1123Subdomain(n.configMap), validation.IsValidLabelValue(n.appLabel),
		} {
			if len(problems) > 0 {
				t.Fatalf("%+v: %v", n, problems)
			}
		}
	})
}

func TestVolumeNameIsUpstreams(t *testing.T) {
	for name, want := range map[string]string{
		"plain":                 "plain-vol",
		"a.b":                   "a-b-2e7336dc-vol",
		strings.Repeat("a", 60): strings.Repeat("a", 50) + "-11ee3912-vol",
	} {
		if got := VolumeName(name, "-vol"); got != want {
			t.Errorf("VolumeName(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestTextStaysTextInProperties(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune("ab=: #!\\\t\n\r\f${}uö数")))
	rapid.Check(t, func(t *rapid.T) {
		want, conf := map[string]string{}, Conf{}
		for key, value := range rapid.MapOf(text, text).Draw(t, "properties") {
			want["spark."+key] = value
			conf.Set("spark."+key, value, "")
		}
		read, err := (&properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}).LoadBytes([]byte(conf.Text()))
		if err != nil || !maps.Equal(read.Map(), want) {
			t.Fatalf("%q reads as %v (%v), want %q", conf.Text(), read, err, want)
		}
	})
}

func TestBuildLeavesTheJobAsItWas(t *testing.T) {
	job := testJob("a.py", "4.1", "spark.driver.memory=1.5g", "not.spark=x")
	before := maps.Clone(job.Conf)
	if objects, _ := Build(job); objects == nil || !maps.Equal(job.Conf, before) {
		t.Errorf("got the objects %v and the configuration %v, want %v", objects, job.Conf, before)
	}
}
