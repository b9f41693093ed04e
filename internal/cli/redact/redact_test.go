package redact_test

import (
	"strings"
	"testing"

	"stoker.dev/stoker/internal/cli/redact"
	h "stoker.dev/stoker/test/harness"
)

func TestOnlyHarmlessFieldsAreKept(t *testing.T) {
	var r redact.Redactor
	got := string(r.Object([]byte(h.JSON(`
metadata: {name: count, labels: {team: data}, annotations: {name: hush}, managedFields: [{manager: a}]}
spec:
  ofALaterRelease: hush
  image: flink:2.1
  job: {parallelism: 2, args: [7227, --sas=hush-argument], jarURI: "https://me:hush@example.com/a.jar?code=hush-query"}
  csi: {volumeAttributes: {accessKeyId: hush}}
  serviceAnnotations: {auth-path: hush}
  flinkConfiguration: {s3: {secret-key: 9119, type: hush}, taskmanager.numberOfTaskSlots: 4, db.url: hush-database}
  driver: {envVars: {PIN: "9119"}, env: [{name: PIN, value: "7227"}]}
status:
  lifecycle: {restore: {checkpointDirectory: "s3://state/job", savepointPrefix: "s3://state/savepoint-ab-"},
    inheritedConfiguration: {state.x: hush}}
  attempts: [{diagnosis: {exception: java.io.IOException}}]
  error: cannot reach hush-database with hush-argument or hush-query
  reconciliationStatus: {lastReconciledSpec: '{"a": "hush"}'}`))))
	h.ExpectPhrases(t, got, `"name":"count"`, `"team":"data"`, `"exception":"java.io.IOException"`,
		`"image":"flink:2.1"`, `"parallelism":2`, `"taskmanager.numberOfTaskSlots":4`, `@example.com/a.jar"`,
		`"name":"PIN"`, `"s3://state/job"`, `"s3://state/savepoint-ab-"`, `cannot reach [redacted]`,
		`"ofALaterRelease":"[redacted]"`)
	got += strings.Join(
		r.Flags([]string{"--apis=flink", "--flink-default=s3.secret-key=hush-flag", "--ingress-annotations", "hush"}),
		" ",
	)
	got += r.Text("a log of hush-database and hush-flag")
	for _, secret := range []string{"hush", "9119", "7227", "manager\""} {
		if strings.Contains(got, secret) {
			t.Errorf("%s is left in %s", secret, got)
		}
	}
}
