package stackable_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/dialect/stackable"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

var kind = stackable.SparkApplication

func planOf(resolver kinds.StaticResolver, patches ...string) dialect.Plan {
	return kind.PreviewWithResolver(kinds.DefaultSettings(), plans.NewObject(kind.Descriptor, patches...), resolver)
}

func mustPlan(t *testing.T, patches ...string) *plans.DecodedPlan {
	t.Helper()
	return plans.DecodePlan(t, planOf(nil, patches...))
}

func filesOf(job *plans.DecodedPlan, role string) map[string]string {
	return plans.Find[*corev1.ConfigMap](job.T, job.Objects.Dependents(), "tally-"+role+"-config").Data
}

func TestDefaultsAndLabels(t *testing.T) {
	job := mustPlan(t, "{sparkImage: {custom: null, pullSecrets: [{name: pull}]}}")
	spark := job.Driver.Spec.Containers[0]
	h.Expect(
		t,
		"driver",
		fmt.Sprintln(job.Driver.Name, spark.Name, spark.Image, spark.ImagePullPolicy,
			plans.Env(job.Driver, "SPARK_USER"), job.Driver.Spec.ServiceAccountName),
		"tally-driver spark oci.stackable.tech/sdp/spark-k8s:4.1.2-stackable26.3.0 "+
			"Always stackable stoker-job-stackable-tally\n",
	)
	h.Expect(
		t,
		"resources",
		plans.ToJSON(spark.Resources),
		`{"limits":{"cpu":"1","memory":"1Gi"},"requests":{"cpu":"250m","memory":"1Gi"}}`,
	)
	for _, pod := range []*corev1.Pod{job.Driver, job.Executor} {
		h.ExpectPhrases(
			t,
			plans.ToJSON(pod),
			`"app.kubernetes.io/instance":"tally"`,
			`"app.kubernetes.io/name":"spark-k8s"`,
			`"imagePullSecrets":[{"name":"pull"}]`,
		)
	}
	job.ExpectProperties("spark.driver.memory", "640m", "spark.executor.instances", plans.Unset,
		"spark.ui.prometheus.enabled", "true", "spark.executor.extraClassPath", "/stackable/spark/extra-jars/*")
	h.Expect(t, "findings", len(job.Findings), 0)
}

func TestMemoryIsThePodsTotal(t *testing.T) {
	const script = "{mainClass: null, mainApplicationFile: 'local:///a.py'}"
	for _, tc := range []struct{ language, limit, heap string }{
		{"{}", "1Gi", "640m"},
		{"{}", "8Gi", "7447m"},
		{script, "1Gi", "640m"},
		{script, "8Gi", "5851m"},
	} {
		role := "{config: {resources: {memory: {limit: " + tc.limit + "}, cpu: {max: 1500m}}}}"
		job := mustPlan(t, tc.language, "{driver: "+role+", executor: "+role+"}")
		job.ExpectProperties("spark.driver.memory", tc.heap, "spark.executor.memory", tc.heap, "spark.executor.cores", "2",
			"spark.kubernetes.executor.limit.cores", "1500m")
		h.Expect(
			t,
			"pods",
			job.MemoryRequest()+" "+job.Objects.Executor.Spec.Containers[0].Resources.Limits.Memory().String(),
			tc.limit+" "+tc.limit,
		)
	}
	h.Expect(
		t,
		"with a factor of the user's",
		mustPlan(
			t,
			"{sparkConf: {spark.driver.memory: 4g, spark.driver.memoryOverheadFactor: '0.5'}}",
		).MemoryRequest(),
		"6Gi",
	)
	mustPlan(
		t,
		"{driver: {config: {resources: {cpu: {min: 2}}}}}",
	).ExpectProperties(
		"spark.kubernetes.driver.limit.cores",
		"2",
	)
}

func TestEveryOverrideWinsOverGeneratedValues(t *testing.T) {
	const role = `{envOverrides: {B: override}, podOverrides: {spec: {serviceAccountName: override-sa,
		securityContext: {fsGroup: 7},
 containers: [{name: spark, image: other, env: [{name: C, value: pod}]}, {name: side, image: i}]}}}`
	job := mustPlan(
		t,
		"{env: [{name: A, value: one}, {name: A, value: two}, {name: B, value: env}, {name: C, value: env}], "+
			"driver: "+role+
			", executor: "+role+"}",
		"{sparkConf: {spark.ui.prometheus.enabled: 'false'}}",
	)
	for _, pod := range []*corev1.Pod{job.Driver, job.Executor} {
		h.Expect(
			t,
			"pod",
			fmt.Sprintln(pod.Spec.ServiceAccountName, *pod.Spec.SecurityContext.FSGroup, pod.Spec.Containers[1].Name),
			"override-sa 7 side\n",
		)
		h.Expect(t, "variables", plans.Env(pod, "A")+" "+plans.Env(pod, "B")+" "+plans.Env(pod, "C"), "two override pod")
	}
	h.Expect(t, "a generated ServiceAccount", job.Objects.ServiceAccount, nil)
	h.Expect(t, "image", job.Driver.Spec.Containers[0].Image, "other")
	job.ExpectProperties("spark.kubernetes.executor.container.image", "other", "spark.ui.prometheus.enabled", "false")
}

func TestGeneratedVolumeDisplacesNoOther(t *testing.T) {
	job := mustPlan(
		t,
		"{volumes: [{name: log-config, configMap: {name: mine}}], "+
			"driver: {config: {volumeMounts: [{name: log-config, mountPath: /mine}]}}}",
	)
	h.Expect(t, "the user's", plans.VolumeAt(t, job.Driver, "/mine").ConfigMap.Name, "mine")
	job = mustPlan(t, "{s3connection: {inline: {host: a, credentials: {secretClass: log-config}}}}")
	h.Expect(
		t,
		"a class's",
		plans.VolumeAt(t, job.Driver, "/stackable/secrets/log-config").Secret.SecretName,
		"log-config",
	)
	h.Expect(t, "ours", plans.VolumeAt(t, job.Driver, "/stackable/log_config").ConfigMap.Name, "tally-driver-config")
}

func TestFilesForLoggingTheShellAndTheJVM(t *testing.T) {
	job := mustPlan(t, `
driver:
  config: {logging: {containers: {spark: {console: {level: DEBUG},
      loggers: {ROOT: {level: WARN}, "a.b\nc": {level: NONE}}}}}}
  configOverrides: {spark-env.sh: {A: "$HOME/a"}, security.properties: {networkaddress.cache.ttl: "5"}}
  jvmArgumentOverrides: {add: [-Dmine=1], removeRegex: ["-Djava.sec.*"]}
executor:
  config: {logging: {containers: {spark: {custom: {configMap: my-logging}}}}}`)
	files := filesOf(job, "driver")
	logging := plans.ParseProperties(files["log4j2.properties"])
	h.Expect(
		t,
		"levels",
		fmt.Sprintln(
			logging["rootLogger.level"],
			logging["appender.console.filter.threshold.level"],
			logging["logger.l1.level"],
		),
		"WARN DEBUG OFF\n",
	)
	h.Expect(t, "a logger's name", logging["logger.l1.name"], "a.b\nc")
	h.Expect(
		t,
		"security",
		files["security.properties"],
		"networkaddress.cache.negative.ttl=0\nnetworkaddress.cache.ttl=5\n",
	)
	h.ExpectPhrases(t, files["spark-env.sh"], `export A="$HOME/a"`)
	h.Expect(
		t,
		"what reads it",
		plans.Env(job.Driver, "BASH_ENV")+" "+plans.Env(job.Executor, "BASH_ENV"),
		"/stackable/log_config/spark-env.sh "+plans.Unset,
	)
	job.ExpectProperties(
		"spark.driver.defaultJavaOptions",
		"-Dlog4j.configurationFile=/stackable/log_config/log4j2.properties",
		"spark.driver.extraJavaOptions",
		"-Dmine=1",
	)
	h.ExpectPhrases(
		t,
		plans.ToJSON(plans.VolumeAt(t, job.Executor, "/stackable/log_config")),
		"tally-executor-config",
		"my-logging",
	)
	h.Expect(t, "a file of ours beside the user's", filesOf(job, "executor")["log4j2.properties"], "")
}

func TestDependenciesAndTheJobsImage(t *testing.T) {
	job := mustPlan(t, `{image: "jobs:1", env: [{name: PYTHONPATH, value: /mine}],
 deps: {requirements: ["a==1", "--pre 'b>=2'"], packages: ["g:a:1", "g:b:1"], excludePackages: ["g:c"],
     repositories: ["https://example.com/m"]}}`)
	job.ExpectProperties("spark.jars.packages", "g:a:1,g:b:1", "spark.jars.excludes", "g:c",
		"spark.jars.repositories", "https://example.com/m")
	for _, pod := range []*corev1.Pod{job.Driver, job.Executor} {
		job, pip := pod.Spec.InitContainers[0], pod.Spec.InitContainers[1]
		h.Expect(t, "job", fmt.Sprint(job.Image, job.Command), "jobs:1[cp -R /jobs/. /stackable/spark/jobs]")
		h.ExpectPhrases(t, plans.ToJSON(pip.Command), `"/stackable/spark/requirements","a==1","--pre","b\u003e=2"]`)
		h.Expect(t, "path", plans.Env(pod, "PYTHONPATH"), "/stackable/spark/requirements:/mine")
		h.Expect(t, "shared folder", plans.VolumeAt(t, pod, "/stackable/spark/jobs").Name, job.VolumeMounts[0].Name)
	}
}

func TestArgumentsAreSplitAndNothingIsRun(t *testing.T) {
	job := mustPlan(t, `{args: ["--input 's3a://b/trip data'", "$(touch /tmp/x)", "; ls"]}`)
	h.ExpectPhrases(
		t,
		plans.ToJSON(job.Driver.Spec.Containers[0].Args),
		`tally.jar","--input","s3a://b/trip data","$(touch /tmp/x)",";","ls"]`,
	)
	job.ExpectWarning("spec.args")
	job = mustPlan(t, `{args: ["'$A $(HOME) pa$$word' $(POD_NAME) 5$"], sparkConf: {spark.hadoop.a: "${env.A}"}}`)
	h.ExpectPhrases(t, job.Args(), "$A $$(HOME) pa$$$word $(POD_NAME) 5$")
	h.Expect(t, "findings", len(job.Findings), 0)
	mustPlan(t, `{sparkConf: {spark.a: "$(cat /secret)"}}`).ExpectWarning(`spec.sparkConf["spark.a"]`)
}

func TestInvalidOrUnsupportedFieldsAreNamed(t *testing.T) {
	for patch, field := range map[string]string{
		`{args: ["it's"]}`:              "spec.args",
		`{deps: {requirements: ['"']}}`: "spec.deps.requirements",
		"{sparkImage: null}":            "spec.sparkImage.productVersion",
		"{volumes: [{name: 1}]}":        "spec.volumes[0].name",

		"{s3connection: {}}":                                           "spec.s3connection",
		"{s3connection: {reference: ../a}}":                            "spec.s3connection.reference",
		"{s3connection: {inline: {host: 'https://a'}}}":                "spec.s3connection.inline.host",
		"{driver: {config: {requestedSecretLifetime: 1w}}}":            "spec.driver.config.requestedSecretLifetime",
		"{driver: {jvmArgumentOverrides: {removeRegex: ['(']}}}":       "spec.driver.jvmArgumentOverrides.removeRegex[0]",
		"{driver: {config: {resources: {cpu: {min: 2, max: 1}}}}}":     "spec.driver.config.resources.cpu.max",
		"{driver: {configOverrides: {spark-env.sh: {'a; b': c}}}}":     `spec.driver.configOverrides["spark-env.sh"]["a; b"]`,
		"{executor: {config: {resources: {memory: {limit: 512Mi}}}}}":  "spec.executor.config.resources.memory.limit",
		"{driver: {podOverrides: {spec: {containers: [{image: i}]}}}}": "spec.driver.podOverrides",

		"{s3connection: {inline: {host: a, tls: {verification: {none: {}}}}}}": "" +
			"spec.s3connection.inline.tls.verification.none",
	} {
		plans.ExpectFinding(t, planOf(nil, patch).Findings, finding.Error, field)
	}
	for patch, field := range map[string]string{
		"{vectorAggregatorConfigMapName: v}":                       "spec.vectorAggregatorConfigMapName",
		"{job: {envOverrides: {A: b}}}":                            "spec.job",
		"{mode: client}":                                           "spec.mode",
		"{driver: {config: {logging: {enableVectorAgent: true}}}}": "spec.driver.config.logging.enableVectorAgent",
	} {
		mustPlan(t, patch).ExpectWarning(field)
	}
}

const (
	withCredentials = "host: minio, port: 9000, accessStyle: Path, credentials: {secretClass: keys}"
	privateTLS      = "tls: {verification: {server: {caCert: {secretClass: private-ca}}}}"
)

func eventLogsInS3(connection string) string {
	return "{logFileDirectory: {s3: {prefix: events/, bucket: {inline: {bucketName: logs, connection: {inline: {" +
		connection + "}}}}}}}"
}

func TestS3CredentialsStayInTheirSecret(t *testing.T) {
	secret := plans.ReadManifest(
		"{apiVersion: v1, kind: Secret, metadata: {name: minio-keys, labels: {secrets.stackable.tech/class: keys}}}",
	)
	obj, settings := plans.NewObject(
		kind.Descriptor,
		"{s3connection: {inline: {"+withCredentials+"}}}",
		eventLogsInS3("host: other, region: {name: eu}"),
	), kinds.DefaultSettings()
	h.ExpectPhrases(
		t,
		plans.ToJSON(kind.PreviewWithResolver(settings, obj, kinds.StaticResolver{secret}).Objects.Pod),
		`"secretKeyRef":{"name":"keys"`,
	)
	settings.SecretsByLabel = true
	job := plans.DecodePlan(t, kind.PreviewWithResolver(settings, obj, kinds.StaticResolver{secret}))
	job.ExpectProperties(
		"spark.hadoop.fs.s3a.endpoint",
		"http://minio:9000",
		"spark.hadoop.fs.s3a.path.style.access",
		"true",
		"spark.hadoop.fs.s3a.secret.key",
		"${env.STOKER_S3_0_SECRET_KEY}",
		"spark.eventLog.dir",
		"s3a://logs/events/",
		"spark.eventLog.enabled",
		"true",
		"spark.hadoop.fs.s3a.bucket.logs.endpoint.region",
		"eu",
		"spark.hadoop.fs.s3a.bucket.logs.aws.credentials.provider",
		"org.apache.hadoop.fs.s3a.AnonymousAWSCredentialsProvider",
	)
	for _, pod := range []*corev1.Pod{job.Driver, job.Executor} {
		h.ExpectPhrases(
			t,
			plans.ToJSON(pod),
			`{"name":"STOKER_S3_0_SECRET_KEY","valueFrom":{"secretKeyRef":{"name":"minio-keys","key":"secretKey"}}}`,
		)
	}
	h.ExpectPhrases(t, plans.ToJSON(job.Objects.RoleBindings), "secret/minio-keys")

	class := plans.ReadManifest("{apiVersion: secrets.stackable.tech/v1alpha1, kind: SecretClass, metadata: {name: keys}}")
	job = plans.DecodePlan(
		t,
		planOf(
			kinds.StaticResolver{class},
			"{s3connection: {inline: {host: a, credentials: {secretClass: keys, scope: {pod: true, services: [s]}}}}}",
		),
	)
	h.ExpectPhrases(
		t,
		plans.ToJSON(plans.VolumeAt(t, job.Executor, "/stackable/secrets/keys")),
		`"secrets.stackable.tech/class":"keys"`,
		`"pod,service=s"`,
	)
	h.ExpectPhrases(
		t,
		filesOf(job, "executor")["spark-env.sh"],
		`export STOKER_S3_0_ACCESS_KEY="$(cat /stackable/secrets/keys/accessKey)"`,
	)
}

func TestSecretClassThatIsUsedTwiceGivesOneVolume(t *testing.T) {
	job := mustPlan(t, "{s3connection: {inline: {host: a, "+privateTLS+"}}}", eventLogsInS3("host: b, "+privateTLS))
	h.Expect(t, "Secret", plans.VolumeAt(t, job.Driver, "/stackable/secrets/private-ca").Secret.SecretName, "private-ca")
	h.Expect(
		t,
		"times that it is imported",
		strings.Count(plans.ToJSON(job.Driver.Spec.InitContainers), "private-ca/ca.crt"),
		1,
	)
	h.ExpectPhrases(
		t,
		job.Properties["spark.executor.defaultJavaOptions"],
		"-Djavax.net.ssl.trustStore=/stackable/truststore/truststore.p12",
	)
}

func TestReferencesAreReadOrWaitedForByName(t *testing.T) {
	const spec = "{logFileDirectory: {s3: {prefix: p, bucket: {reference: logs}}}}"
	bucket := plans.ReadManifest(
		"{apiVersion: s3.stackable.tech/v1alpha1, kind: S3Bucket, metadata: {name: logs}, " +
			"spec: {bucketName: b, connection: {reference: minio}}}",
	)
	connection := func(spec string) *kinds.Object {
		return plans.ReadManifest(
			"{apiVersion: s3.stackable.tech/v1alpha1, kind: S3Connection, metadata: {name: minio}, spec: " + spec + "}",
		)
	}
	for phrase, resolver := range map[string]kinds.StaticResolver{
		`S3Bucket "logs"`:          {},
		`S3Connection "minio"`:     {bucket},
		"has a fault in spec.port": {bucket, connection("{host: a, port: x}")},
		"not the name of a host":   {bucket, connection("{host: 'http://a'}")},
	} {
		plan := planOf(resolver, spec)
		h.ExpectPhrases(t, plan.Findings.Summary(finding.Missing), phrase)
		h.Expect(t, "objects and refusals", fmt.Sprint(plan.Objects, plan.Policy.SpecError), "<nil>")
	}
	plans.DecodePlan(
		t,
		planOf(kinds.StaticResolver{bucket, connection("{host: '::1'}")}, spec),
	).ExpectProperties(
		"spark.hadoop.fs.s3a.bucket.b.endpoint",
		"http://[::1]",
	)
	h.Expect(
		t,
		"findings of the webhook, which reads nothing",
		len(kind.Validate(kinds.DefaultSettings(), plans.NewObject(kind.Descriptor, spec), nil)),
		0,
	)
}
