package flinkplan

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/flink/artifact"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/operatorconfig"
	"stoker.dev/stoker/internal/flink/resources"
	h "stoker.dev/stoker/test/harness"
)

func jarAt(address string) string { return fmt.Sprintf("{job: {jarURI: %q}}", address) }

func TestARefusedJarNamesTheSettingsThatAllowIt(t *testing.T) {
	const minio = "{flinkConfiguration: {s3.endpoint: 'http://minio.store.svc:9000', s3.access-key: a, s3.secret-key: b}}"
	for _, c := range []struct {
		address, patch string
		remedy         map[string]string
	}{
		{"http://jars.build.svc:8080/a.jar", "{}", map[string]string{artifact.KeyAllowedHosts: "http://jars.build.svc:8080"}},
		{"https://jars.build.svc/a.jar", "{}", map[string]string{artifact.KeyAllowedHosts: "https://jars.build.svc"}},
		{"https://10.0.0.1/a.jar", "{}", map[string]string{artifact.KeyAllowedHosts: "https://10.0.0.1"}},
		{"file:///a.jar", "{}", map[string]string{artifact.KeySchemes: "https;file"}},
		{"s3://jars/team/a.jar", "{}", map[string]string{artifact.KeyIdentityGrants: "jobs=s3://jars/team"}},
		{
			"s3://jars/a.jar", minio,
			map[string]string{artifact.KeySchemes: "https;s3", artifact.KeyAllowedHosts: "http://minio.store.svc:9000"},
		},
	} {
		refusal, defaults, own := readSessionJobWith(withDefaults(nil), nil, jarAt(c.address),
			c.patch).Invalid, map[string]string{}, ""
		for key, value := range c.remedy {
			for _, phrase := range []string{
				"spec.job.jarURI", "flink.defaultConfiguration", flinkconfig.OperatorPrefix + key, `"` + value + `"`,
			} {
				if !strings.Contains(refusal, phrase) {
					t.Errorf("%s: %q does not say %s", c.address, refusal, phrase)
				}
			}
			defaults[flinkconfig.OperatorPrefix+key] = value
			own += fmt.Sprintf("%s%s: %q, ", flinkconfig.OperatorPrefix, key, value)
		}
		settings := withDefaults(defaults)
		plan := readSessionJobWith(settings, nil, jarAt(c.address), c.patch)
		expect(
			t,
			c.address+" after the change",
			fmt.Sprint(plan.Findings, operatorconfig.CheckDefaults(settings), plan.JarSource("jobs").CheckOffline()),
			"[] [] <nil>",
		)
		expect(
			t,
			c.address+" allowed by its own manifest",
			readSessionJobWith(withDefaults(nil), nil, jarAt(c.address), c.patch, withOptions(own)).Invalid,
			refusal,
		)
	}
}

func TestARefusedHostDoesNotInvalidateAJobOnItsCluster(t *testing.T) {
	settings, cluster := withDefaults(
		map[string]string{flinkconfig.OperatorPrefix + artifact.KeySchemes: "https;s3"},
	), preview("{job: null}").plan
	lax := withDefaults(
		map[string]string{
			flinkconfig.OperatorPrefix + artifact.KeySchemes:       "http;https;s3",
			flinkconfig.OperatorPrefix + artifact.KeyRestrictHosts: "false",
		},
	)
	for _, edit := range []string{
		jarAt("https://jars.build.svc/a.jar"), jarAt("https://10.0.0.1/a.jar"),
		"{job: {jarURI: 's3://jars/a.jar'}, flinkConfiguration: {s3.endpoint: 'http://minio:9000'}}",
	} {
		plan := readSessionJobWith(settings, cluster, edit)
		expect(t, edit+" is invalid", plan.Invalid, "")
		expect(t, edit+" has another fingerprint", plan.Fingerprint, readSessionJobWith(lax, cluster, edit).Fingerprint)
		expect(t, edit+" is warned about", strings.Contains(plan.Warnings(), artifact.KeyAllowedHosts), true)
		expect(t, edit+" is refused at apply", readSessionJobWith(settings, nil, edit).Invalid != "", true)
	}
}

func TestABadJarSettingIsRefusedAndNotQuoted(t *testing.T) {
	for key, values := range map[string][]string{
		artifact.KeyAllowedHosts: {
			"hunter2.example", "https://a;https://*.hunter2", "https://me:hunter2@a", "https://a/hunter2",
			"https://a:99999", "ftp://a",
		},
		artifact.KeyHostHeaders: {
			"Authorization:hunter2", "https://a=hunter2", "https://a=Bad Name:hunter2", "https://a=X:hunter2\r\nY:z",
		},
		artifact.KeyProxy: {"me:hunter2@proxy:3128", "socks5://me:hunter2@proxy", "http://me:hunter2@"},
		artifact.KeyIdentityGrants: {
			"s3://jars", "*=s3://jars", "a=s3://*", "a=jars", "a=s3://jars/a/../b", "a=s3://jars/a*", "a=s3://jars//",
		},
		artifact.KeyIdentityEndpoint: {"minio:9000", "https://me:hunter2@minio"},
	} {
		for _, value := range values {
			findings := operatorconfig.CheckDefaults(withDefaults(map[string]string{flinkconfig.OperatorPrefix + key: value}))
			if got := fmt.Sprint(findings.Errors()); !strings.Contains(got, key) || strings.Contains(got, "hunter2") {
				t.Errorf("%s=%q: got %s", key, value, got)
			}
		}
	}
}

func TestTheAdministratorsCredentialsReachNoCluster(t *testing.T) {
	settings := withDefaults(map[string]string{
		flinkconfig.OperatorPrefix + artifact.KeyHostHeaders: "https://a.example=Authorization:Bearer hunter2;" +
			"'https://a.example=Cookie:a=1; b=2'",
		flinkconfig.OperatorPrefix + artifact.KeyProxy: "http://me:hunter2@proxy.example:3128",
	})
	cluster := previewUnder(settings, deploymentWith("{job: null}")).plan
	job := readSessionJobWith(settings, cluster)
	expect(t, "headers", fmt.Sprint(job.JarSource("jobs").Guard.HostHeaders),
		"[{https://a.example Authorization Bearer hunter2} {https://a.example Cookie a=1; b=2}]")
	written := string(
		h.Must(json.Marshal(cluster.Preview)),
	) + string(
		h.Must(json.Marshal(job.RunJarRequest("guest", resources.Start{}))),
	) + job.Warnings()
	expect(t, "a credential is written", strings.Contains(written, "hunter2"), false)
}
