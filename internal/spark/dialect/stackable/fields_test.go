package stackable_test

import (
	"regexp"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/test/plans"
)

var (
	uris  = [2]string{"s3a://aa", "s3a://bb"}
	terms = [2]string{"{}", "{preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1}]}"}
)

var sweep = plans.CommonFieldSweep.With(plans.Sweep{
	Values: map[string][2]string{
		".productVersion": {
			"4.1.2",
			"3.5.5",
		},
		".mainApplicationFile":     uris,
		".customLogDirectory":      uris,
		".memory.limit":            {"2Gi", "3Gi"},
		"Affinity":                 terms,
		".podOverrides":            {"{spec: {hostname: aa}}", "{spec: {hostname: bb}}"},
		".requestedSecretLifetime": {"1d", "2d"},
		".volumes[]": {
			"{name: aa}",
			"{name: bb}",
		},
		".volumeMounts[]":    {"{name: aa, mountPath: /1}", "{name: aa, mountPath: /2}"},
		".remove[]":          {"-Dlog4j.configurationFile=/stackable/log_config/log4j2.properties", "aa"},
		".removeRegex[]":     {"-Dlog4j.*", "aa"},
		".listenerClass":     {"cluster-internal", "external-stable"},
		".objectOverrides[]": {"{kind: Service, metadata: {name: aa}}", "{kind: Service, metadata: {name: bb}}"},
		".args[]":            {"--conf spark.a=1", "--conf spark.a=2"},
		".webPki":            {"{}", "null"},
		".none":              {"{}", "null"},
	},
	Companions: map[string]string{
		".s3connection": "{inline: {host: aa}}",
		".connection":   "{inline: {host: aa}}",
		".bucket":       "{inline: {bucketName: aa, connection: {inline: {host: aa}}}}",
		".verification": "{server: {caCert: {webPki: {}}}}",
	},
})

func TestEveryFieldIsHonouredOrWarnedAbout(t *testing.T) {
	resolver := kinds.StaticResolver{
		plans.ReadManifest("{apiVersion: secrets.stackable.tech/v1alpha1, kind: SecretClass}"),
	}
	for _, name := range []string{"aa", "bb"} {
		head := "{apiVersion: s3.stackable.tech/v1alpha1, metadata: {name: " + name + "}, "
		resolver = append(resolver, plans.ReadManifest(head+"kind: S3Connection, spec: {host: "+name+"}}"),
			plans.ReadManifest(head+"kind: S3Bucket, spec: {bucketName: "+name+", connection: {reference: aa}}}"))
	}
	tried := 0
	for _, kind := range []*kinds.Descriptor{kind.Descriptor, history.Descriptor, connect.Descriptor} {
		tried += sweep.Check(t, kind, resolver, func(path string) string {
			switch {
			case strings.Contains(path, "volumeMounts"):
				return "{volumes: [{name: aa}]}"
			case regexp.MustCompile(`sparkImage\.(repo|stackableVersion)`).MatchString(path):
				return "{sparkImage: {custom: null}}"
			case strings.HasPrefix(path, "spec.logFileDirectory.s3"):
				return "{logFileDirectory: {customLogDirectory: null}}"
			}
			return "{}"
		})
	}
	if tried < 400 {
		t.Errorf("only %d fields were tried", tried)
	}
}
