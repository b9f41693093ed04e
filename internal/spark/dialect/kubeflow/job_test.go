package kubeflow_test

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

func TestTypedFieldsWinOverSparkConfAndSparkConfOverSharedFields(t *testing.T) {
	job := mustPlan(t, newObject(`
imagePullPolicy: Never
hadoopConf: {a: typed, hadoop.b: c}
deps: {jars: ["local:///a.jar"]}
driver: {memory: 2g, serviceAccount: typed, podName: typed, javaOptions: "-Dtyped\n"}
sparkConf:
  spark.kubernetes.container.image.pullPolicy: Always
  spark.hadoop.a: conf
  spark.jars: local:///b.jar,local:///a.jar
  spark.driver.memory: 9g
  spark.executor.memory: 3g
  spark.executor.instances: "5"
  spark.driver.extraJavaOptions: -Dconf
  spark.kubernetes.driver.pod.name: conf
  spark.kubernetes.authenticate.driver.serviceAccountName: conf`))
	job.ExpectProperties("spark.hadoop.a", "typed", "spark.hadoop.hadoop.b", "c", "spark.driver.memory", "2g",
		"spark.executor.memory", "3g", "spark.executor.instances", "5", "spark.driver.extraJavaOptions", "-Dtyped",
		"spark.jars", "local:///a.jar,local:///b.jar,local:///srv/tally.jar")
	h.Expect(t, "pull policy", job.Driver.Spec.Containers[0].ImagePullPolicy, corev1.PullAlways)
	h.Expect(t, "ServiceAccount", job.Driver.Spec.ServiceAccountName, "typed")
	h.Expect(t, "pod", job.Driver.Name, "typed")
	h.Expect(t, "findings", len(job.Findings), 0)
}

func TestSizesReachSparkInAFormThatItReads(t *testing.T) {
	for written, want := range map[string][2]string{
		"512m": {"512m", "896Mi"}, "4g": {"4g", "4505Mi"}, "4G": {"4G", "4505Mi"}, "4Gi": {"4096m", "4505Mi"},
		"1.5g": {"1536m", "1920Mi"}, "2048": {"2048m", "2432Mi"}, "4gb": {"4096m", "4505Mi"},
	} {
		job := mustPlan(t, newObject(`{driver: {memory: "`+written+`"}, sparkConf: {spark.executor.memory: "`+written+`"}}`))
		job.ExpectProperties("spark.driver.memory", want[0], "spark.executor.memory", want[0])
		h.Expect(t, "request for "+written, job.MemoryRequest(), want[1])
	}
}

func TestMemoryLimit(t *testing.T) {
	for _, limit := range []string{"2g", "2Gi", "2048", "2147483648"} {
		job := mustPlan(t, newObject(`{driver: {memoryLimit: "`+limit+`"}, executor: {memoryLimit: "`+limit+`"}}`))
		h.Expect(t, "request", job.MemoryRequest(), "1408Mi")
		h.Expect(t, "limit for "+limit, job.Driver.Spec.Containers[0].Resources.Limits.Memory().String(), "2Gi")
		job.ExpectProperties("spark.executor.memoryOverhead", "1024m")
		job.ExpectWarning("spec.executor.memoryLimit")
	}
}

func TestPodsInheritLabelsExceptThoseOfKueueAndSpark(t *testing.T) {
	obj := newObject("{executor: {instances: 1, labels: {team: role}}}")
	obj.Labels = map[string]string{
		"team":                      "job",
		"kueue.x-k8s.io/queue-name": "q",
		"spark-role":                "mine",
		"stoker.dev/job":            "another",
	}
	job := mustPlan(t, obj)
	h.Expect(t, "driver's team", job.Driver.Labels["team"], "job")
	h.Expect(t, "driver's queue", job.Driver.Labels["kueue.x-k8s.io/queue-name"], "")
	h.Expect(t, "driver's job", job.Driver.Labels["stoker.dev/job"], "tally")
	const label = "spark.kubernetes.executor.label."
	job.ExpectProperties(label+"team", "role", label+"spark-role", plans.Unset, label+"stoker.dev/job", "tally",
		label+"sparkoperator.k8s.io/app-name", "tally")
}

func TestVolumesReachThePodsThatMountThemOnce(t *testing.T) {
	const pvcPrefix = "spark.kubernetes.executor.volumes.persistentVolumeClaim.spark-local-dir-1."
	job := mustPlan(t, newObject(`
volumes: [{name: tmp, hostPath: {path: /tmp}}, {name: side, emptyDir: {}}, {name: idle, emptyDir: {}}]
sparkConf:
  spark.local.dir: /tmp
  `+pvcPrefix+`mount.path: /scratch
  `+pvcPrefix+`options.claimName: scratch
driver:
  volumeMounts: [{name: tmp, mountPath: /tmp}, {name: tmp, mountPath: /again}, {name: nowhere, mountPath: /x}]
  sidecars: [{name: s, image: s, volumeMounts: [{name: side, mountPath: /side}]}]
executor:
  volumeMounts: [{name: spark-local-dir-1, mountPath: /scratch}]
  initContainers: [{name: chown, image: i, volumeMounts: [{name: spark-local-dir-1, mountPath: /scratch}]}]`))
	var names []string
	for _, volume := range job.Driver.Spec.Volumes {
		names = append(names, volume.Name)
	}
	h.Expect(t, "driver's volumes", strings.Join(names, " "), "tmp side pod-template-volume spark-conf-volume-driver")
	h.Expect(t, "volume at /tmp", plans.VolumeAt(t, job.Driver, "/tmp").Name, "tmp")
	h.Expect(
		t,
		"volumes and mounts that the driver would add again",
		len(job.Executor.Spec.Volumes)+len(job.Executor.Spec.Containers[0].VolumeMounts),
		0,
	)
	job.ExpectWarning("spec.driver.volumeMounts[2]")
	job.ExpectWarning("spec.volumes[2]")
}

func TestConfigMapsBecomeTheConfDirsOfBothRoles(t *testing.T) {
	job := mustPlan(t, newObject("{sparkConfigMap: files, hadoopConfigMap: site}"))
	for _, pod := range []*corev1.Pod{job.Driver, job.Executor} {
		h.Expect(t, "Spark's", plans.VolumeAt(t, pod, plans.Env(pod, "SPARK_CONF_DIR")).ConfigMap.Name, "files")
		h.Expect(t, "Hadoop's", plans.VolumeAt(t, pod, plans.Env(pod, "HADOOP_CONF_DIR")).ConfigMap.Name, "site")
	}
	job.ExpectProperties("spark.executorEnv.SPARK_CONF_DIR", "/etc/spark/conf", "spark.executorEnv.HADOOP_CONF_DIR",
		plans.Unset)
}

func TestEnvWinsOverEnvVarsAndCanReferToSparksVariables(t *testing.T) {
	const role = `{envVars: {A: old, B: old}, env: [{name: A, value: new}, {name: B,
		valueFrom: {fieldRef: {fieldPath: spec.nodeName}}},
		{name: IP, value: $(SPARK_EXECUTOR_POD_IP)}, {name: APP, value: $(SPARK_APPLICATION_ID)}]}`
	job := mustPlan(t, newObject("{driver: "+role+", executor: "+role+"}"))
	h.Expect(t, "driver's A", plans.Env(job.Driver, "A"), "new")
	job.ExpectProperties("spark.executorEnv.A", "new", "spark.executorEnv.B", plans.Unset, "spark.executorEnv.APP",
		"$(SPARK_APPLICATION_ID)")
	position := func(name string) int {
		return slices.IndexFunc(
			job.Executor.Spec.Containers[0].Env,
			func(variable corev1.EnvVar) bool { return variable.Name == name },
		)
	}
	h.Expect(t, "the variable that is referred to comes just before", position("SPARK_EXECUTOR_POD_IP"), position("IP")-1)
}

func TestSparkContainerIsFoundInATemplate(t *testing.T) {
	job := mustPlan(t, newObject(`
image: null
driver: {template: {apiVersion: v1, kind: Pod, spec: {containers: [{name: proxy, image: proxy},
    {name: spark-kubernetes-driver, image: d}]}}}
executor: {template: {spec: {containers: [{name: main, image: e}]}}}`))
	h.Expect(t, "driver's first container", job.Driver.Spec.Containers[0].Image, "d")
	job.ExpectProperties(
		"spark.kubernetes.executor.podTemplateContainerName",
		"main",
		"spark.kubernetes.executor.container.image",
		"e",
	)
	h.Expect(t, "findings", len(job.Findings), 0)
}

func TestIvyHomeOfTheUserIsKept(t *testing.T) {
	job := mustPlan(t, newObject(`{deps: {packages: ["a:b:1"]}, driver: {javaOptions: -Divy.home=/tmp}}`))
	job.ExpectProperties("spark.jars.ivy", plans.Unset)
}

func TestLocalMasterNeedsNothingOfExecutors(t *testing.T) {
	job := mustPlan(t, newObject(`{image: null, driver: {image: d, kubernetesMaster: "local[2]"}}`))
	job.ExpectProperties("spark.kubernetes.executor.podTemplateFile", plans.Unset, "spark.kubernetes.driver.master",
		"local[2]")
}

func TestUIService(t *testing.T) {
	for spec, want := range map[string][2]int32{
		"{}":                                   {4040, 4040},
		`{sparkConf: {spark.ui.port: "4050"}}`: {4050, 4050},
		`{sparkUIOptions: {servicePort: 80}}`:  {80, 4040},
		`{sparkUIOptions: {serviceType: NodePort}, sparkConf: {spark.ui.port: "4050"}}`: {4040, 4050},
	} {
		port := mustPlan(t, newObject(spec)).UIService.Spec.Ports[0]
		h.Expect(t, spec, [2]int32{port.Port, port.TargetPort.IntVal}, want)
	}
	h.Expect(
		t,
		"Service of a job without a UI",
		mustPlan(t, newObject(`{sparkConf: {spark.ui.enabled: "false"}}`)).UIService,
		nil,
	)

	obj := newObject()
	obj.Name = strings.Repeat("a", 63)
	h.Expect(t, "long name", mustPlan(t, obj).UIService.Name, strings.Repeat("a", 47)+"-90444f35-ui-svc")
}

func TestRefusalsNameTheFieldAndTheValue(t *testing.T) {
	const volume = "spark.kubernetes.executor.volumes."
	for spec, phrases := range map[string][]string{
		"{mainClass: null}":                                    {"spec.mainClass"},
		"{driver: {cores: 0.5}}":                               {"spec.driver.cores", "0.5", "whole number"},
		"{driver: {memory: 400m}}":                             {"spec.driver.memory", `"400m"`, "450m"},
		"{driver: {podName: Tally}}":                           {"spec.driver.podName", `"Tally"`},
		"{memoryOverheadFactor: NaN}":                          {"spec.memoryOverheadFactor", `"NaN"`},
		"{driver: {memoryLimit: 1g}}":                          {"spec.driver.memoryLimit", `"1g"`, "1408Mi"},
		"{imagePullPolicy: Sometimes}":                         {"spec.imagePullPolicy", `"Sometimes"`},
		"{restartPolicy: {type: Maybe}}":                       {"spec.restartPolicy.type", `"Maybe"`},
		"{executor: {coreRequest: half}}":                      {"spec.executor.coreRequest", `"half"`},
		"{mainApplicationFile: tally.jar}":                     {"spec.mainApplicationFile", `"tally.jar"`, "local:///"},
		"{executor: {sidecars: [{name: s}]}}":                  {"spec.executor", `"s" has no image`},
		"{executor: {nodeSelector: {a b: c}}}":                 {"spec.executor.nodeSelector", `"a b"`},
		`{sparkConf: {spark.ui.port: "7078"}}`:                 {`spec.sparkConf["spark.ui.port"]`, "7078 twice"},
		"{executor: {labels: {spark-role: x}}}":                {`spec.executor.labels["spark-role"]`},
		"{driver: {serviceAccount: other/admin}}":              {"spec.driver.serviceAccount", `"other/admin"`},
		"{executor: {cores: 2, coreLimit: 500m}}":              {"spec.executor.coreLimit", `"500m"`},
		`{sparkConf: {spark.kerberos.principal: me}}`:          {"spark.kerberos.principal", "spark.kerberos.keytab"},
		"{executor: {labels: {run: 2030-01-01T00:00}}}":        {"spec.executor.labels.run", `"2030-01-01T00:00"`},
		"{sparkUIOptions: {serviceType: ExternalName}}":        {"spec.sparkUIOptions.serviceType", `"ExternalName"`},
		"{executor: {template: {spec: {containers: 7}}}}":      {"spec.executor.template.spec.containers", "write a list"},
		`{sparkConf: {spark.driver.bindAddress: 0.0.0.0}}`:     {`spec.sparkConf["spark.driver.bindAddress"]`},
		"{sparkConf: {" + volume + "csi.v.mount.path: /v}}":    {`"csi"`, "pod template"},
		"{sparkConf: {" + volume + "nfs.v.mount.path: /v}}":    {volume + "nfs.v.options.server"},
		"{executor: {ports: [{name: p, containerPort: 0}]}}":   {"spec.executor", "0 is not a valid port"},
		`{sparkConf: {spark.memory.offHeap.enabled: "true"}}`:  {"spark.memory.offHeap.size"},
		`{sparkConf: {spark.driver.resource.gpu.amount: "1"}}`: {"spark.driver.resource.gpu.vendor"},

		"{driver: {configMaps: [{name: c, path: /opt/spark/conf/}]}}":  {"spec.driver", `both mounted at "/opt/spark/conf"`},
		"{sparkConf: {spark.kubernetes.driver.pod.featureSteps: a.B}}": {"featureSteps", "pod template"},
		"{sparkConf: {spark.big: " + strings.Repeat("x", 1<<20) + "}}": {"1 MiB"},

		"{sparkConf: {spark.kubernetes.executor.podNamePrefix: My_Job}}": {"podNamePrefix", `"My_Job"`},

		"{executor: {sidecars: [{name: s, image: s, volumeMounts: [{name: v, mountPath: /v}]}]}}": {`mounts "v"`},

		"{dynamicAllocation: {enabled: true, minExecutors: 5, maxExecutors: 2}}": {
			"spec.dynamicAllocation.minExecutors", "5",
		},
	} {
		plan := planOf(newObject(spec))
		h.Expect(t, "objects", plan.Objects, nil)
		h.ExpectPhrases(t, plan.Policy.SpecError, phrases...)
	}
}

func TestNothingOnTheOperatorsDiskOrInAnotherNamespaceIsReached(t *testing.T) {
	const secret = "/var/run/secrets/hunter2"
	for _, key := range []string{
		"spark.kubernetes.driver.podTemplateFile", "spark.kubernetes.executor.podTemplateFile",
		"spark.kubernetes.kerberos.krb5.path",
		"spark.kerberos.keytab", "spark.kubernetes.context", "spark.kubernetes.authenticate.submission.oauthTokenFile",
		"spark.kubernetes.authenticate.driver.caCertFile", "spark.kubernetes.authenticate.driver.clientKeyFile",
		"spark.kubernetes.authenticate.driver.oauthToken", "spark.kubernetes.driver.secretKeyRef.PASSWORD",
	} {
		const kerberos = "{sparkConf: {spark.kerberos.principal: me, spark.kerberos.keytab: local:///k}}"
		invalid := planOf(newObject(kerberos, "{sparkConf: {"+key+": "+secret+"}}")).Policy.SpecError
		if !strings.Contains(invalid, key) || strings.Contains(invalid, secret) {
			t.Errorf("%s: got %q, want a refusal with the key and without the value", key, invalid)
		}
	}
	upload := newObject("{deps: {files: [/etc/passwd]}, sparkConf: {spark.kubernetes.file.upload.path: s3a://mine}}")
	h.ExpectPhrases(t, planOf(upload).Policy.SpecError, "spec.deps.files", "operator's disk")
	h.ExpectPhrases(t, planOf(newObject("{sparkConf: {spark.kubernetes.namespace: other}}")).Policy.SpecError, `"other"`)

	job := mustPlan(
		t,
		newObject(
			`{sparkConf: {spark.kubernetes.namespace: jobs}, driver: {template: {metadata: {namespace: other, name: x}}},
		executor: {template: {metadata: {namespace: other}}}}`,
		),
	)
	h.Expect(t, "driver", job.Driver.Namespace+"/"+job.Driver.Name, "jobs/tally-driver")
	h.Expect(t, "executor template's namespace", job.Executor.Namespace, "")
}

func TestCredentialsInAURIStayOutOfFindings(t *testing.T) {
	plan := planOf(
		newObject(
			`{deps: {jars: ["user:hunter2@files.example.com/a.jar", "//user:hunter2@files.example.com/a.jar", ` +
				`"files/a.jar?token=hunter2"]}}`,
		),
	)
	if told := plan.Findings.Summary("error") + plan.Findings.Summary("warning"); told == "" ||
		strings.Contains(told, "hunter2") {
		t.Errorf("got %q, want a finding without the password", told)
	}
}
