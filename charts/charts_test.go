package charts

import (
	"regexp"
	"strings"
	"testing"
)

func TestVersionIsTheChartsAppVersion(t *testing.T) {
	if version := Version(); !regexp.MustCompile(`^\d+\.\d+\.\d+`).MatchString(version) {
		t.Errorf("got the version %q", version)
	}
}

func TestCRDIsFoundByItsName(t *testing.T) {
	const name = "flinkdeployments.flink.apache.org"
	if crd, err := CRD(name); err != nil || !strings.Contains(string(crd), "name: "+name) {
		t.Errorf("got %d bytes and the error %v", len(crd), err)
	}
	if _, err := CRD("widgets.example.com"); err == nil {
		t.Error("an unknown CRD is found")
	}
}
