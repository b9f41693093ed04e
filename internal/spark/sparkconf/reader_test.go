package sparkconf

import (
	"fmt"
	"maps"
	"testing"

	"stoker.dev/stoker/internal/manifest/finding"
)

func TestReader(t *testing.T) {
	const key = "spark.x"
	readBool := func(r Reader) string { return fmt.Sprint(r.BoolOr(key, true)) }
	readCount := func(r Reader) string { return fmt.Sprint(r.Count(key, 7)) }
	readSize := func(r Reader) string { return fmt.Sprint(r.Size(key, GiB, MiB).MiB()) }

	for name, c := range map[string]struct {
		conf    Conf
		read    func(Reader) string
		want    string
		invalid bool
	}{
		"unset boolean":       {Conf{}, readBool, "true", false},
		"boolean in capitals": {Conf{key: {Value: " FALSE "}}, readBool, "false", false},
		"invalid boolean":     {Conf{key: {Value: "yes"}}, readBool, "false", true},
		"count":               {Conf{key: {Value: "3"}}, readCount, "3", false},
		"negative count":      {Conf{key: {Value: "-1"}}, readCount, "7", true},
		"size without a unit": {Conf{key: {Value: "512"}}, readSize, "512", false},
		"invalid size":        {Conf{key: {Value: "lots"}}, readSize, "1024", true},
	} {
		t.Run(name, func(t *testing.T) {
			var findings finding.List
			got := c.read(NewReader(c.conf, &findings))
			if got != c.want || (len(findings.Errors()) > 0) != c.invalid {
				t.Errorf("got %s with the findings %v, want %s", got, findings, c.want)
			}
		})
	}
}

func TestVolumeMountsGroupsPropertiesByVolume(t *testing.T) {
	conf := Conf{
		"spark.kubernetes.driver.volumes.emptyDir.tmp.mount.path":     {Value: "/tmp"},
		"spark.kubernetes.driver.volumes.emptyDir.tmp.options.medium": {Value: "Memory"},
		"spark.kubernetes.driver.volumes.nfs.data.mount.path":         {Value: "/data"},
		"spark.kubernetes.executor.volumes.nfs.other.mount.path":      {Value: "/other"},
	}
	want := map[string]string{"tmp": "/tmp", "data": "/data"}
	if got := conf.VolumeMounts(Driver); !maps.Equal(got, want) || len(conf.Volumes(Driver)) != 2 {
		t.Errorf("got %v from the volumes %v, want %v", got, conf.Volumes(Driver), want)
	}
}
