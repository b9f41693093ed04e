package kubeflow_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

func TestTypedFieldsWinOverSparkConfAndSparkConfOverSharedFields(t *testing.T) {
	l := launchOf(t, object(`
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
	l.ExpectProperties("spark.hadoop.a", "typed", "spark.hadoop.hadoop.b", "c", "spark.driver.memory", "2g", "spark.executor.memory", "3g",
		"spark.executor.instances", "5", "spark.driver.extraJavaOptions", "-Dtyped", "spark.jars", "local:///a.jar,local:///b.jar,local:///srv/tally.jar")
	h.Expect(t, "pull policy", l.Driver.Spec.Containers[0].ImagePullPolicy, corev1.PullAlways)
	h.Expect(t, "account", l.Driver.Spec.ServiceAccountName, "typed")
	h.Expect(t, "pod", l.Driver.Name, "typed")
	h.Expect(t, "findings", len(l.Findings), 0)
}

func TestSizesReachSparkInAFormThatItReads(t *testing.T) {
	for written, want := range map[string][2]string{
		"512m": {"512m", "896Mi"}, "4g": {"4g", "4505Mi"}, "4G": {"4G", "4505Mi"}, "4Gi": {"4096m", "4505Mi"},
		"1.5g": {"1536m", "1920Mi"}, "2048": {"2048m", "2432Mi"}, "4gb": {"4096m", "4505Mi"},
	} {
		l := launchOf(t, object(`{driver: {memory: "`+written+`"}, sparkConf: {spark.executor.memory: "`+written+`"}}`))
		l.ExpectProperties("spark.driver.memory", want[0], "spark.executor.memory", want[0])
		h.Expect(t, "request for "+written, l.MemoryRequest(), want[1])
	}
}

func TestMemoryLimit(t *testing.T) {
	for _, limit := range []string{"2g", "2Gi", "2048", "2147483648"} {
		l := launchOf(t, object(`{driver: {memoryLimit: "`+limit+`"}, executor: {memoryLimit: "`+limit+`"}}`))
		h.Expect(t, "request", l.MemoryRequest(), "1408Mi")
		h.Expect(t, "limit for "+limit, l.Driver.Spec.Containers[0].Resources.Limits.Memory().String(), "2Gi")
		l.ExpectProperties("spark.executor.memoryOverhead", "1024m")
		l.ExpectWarning("spec.executor.memoryLimit")
	}
}

func TestLabelsOfTheJobReachItsPodsButForKueuesAndSparks(t *testing.T) {
	o := object("{executor: {labels: {team: role}}}")
	o.Labels = map[string]string{"team": "job", "kueue.x-k8s.io/queue-name": "q", "spark-role": "mine", "stoker.dev/job": "another"}
	l := launchOf(t, o)
	h.Expect(t, "driver's team", l.Driver.Labels["team"], "job")
	h.Expect(t, "driver's queue", l.Driver.Labels["kueue.x-k8s.io/queue-name"], "")
	h.Expect(t, "driver's job", l.Driver.Labels["stoker.dev/job"], "tally")
	const label = "spark.kubernetes.executor.label."
	l.ExpectProperties(label+"team", "role", label+"spark-role", plans.Unset, label+"stoker.dev/job", "tally", label+"sparkoperator.k8s.io/app-name", "tally")
}

func TestVolumesReachThePodsThatMountThemOnce(t *testing.T) {
	const claim = "spark.kubernetes.executor.volumes.persistentVolumeClaim.spark-local-dir-1."
	l := launchOf(t, object(`
volumes: [{name: tmp, hostPath: {path: /tmp}}, {name: side, emptyDir: {}}, {name: idle, emptyDir: {}}]
sparkConf:
  spark.local.dir: /tmp
  `+claim+`mount.path: /scratch
  `+claim+`options.claimName: scratch
driver:
  volumeMounts: [{name: tmp, mountPath: /tmp}, {name: tmp, mountPath: /again}, {name: nowhere, mountPath: /x}]
  sidecars: [{name: s, image: s, volumeMounts: [{name: side, mountPath: /side}]}]
executor:
  volumeMounts: [{name: spark-local-dir-1, mountPath: /scratch}]
  initContainers: [{name: chown, image: i, volumeMounts: [{name: spark-local-dir-1, mountPath: /scratch}]}]`))
	var names []string
	for _, volume := range l.Driver.Spec.Volumes {
		names = append(names, volume.Name)
	}
	h.Expect(t, "driver's volumes", strings.Join(names, " "), "tmp side pod-template-volume spark-conf-volume-driver")
	h.Expect(t, "volume at /tmp", plans.VolumeAt(t, l.Driver, "/tmp").Name, "tmp")
	h.Expect(t, "volumes and mounts that the driver would add again", len(l.Executor.Spec.Volumes)+len(l.Executor.Spec.Containers[0].VolumeMounts), 0)
	l.ExpectWarning("spec.driver.volumeMounts[2]")
	l.ExpectWarning("spec.volumes[2]")
}

func TestConfigMapsBecomeTheConfFoldersOfBothRoles(t *testing.T) {
	l := launchOf(t, object("{sparkConfigMap: files, hadoopConfigMap: site}"))
	for _, pod := range []*corev1.Pod{l.Driver, l.Executor} {
		h.Expect(t, "Spark's", plans.VolumeAt(t, pod, plans.Env(pod, "SPARK_CONF_DIR")).ConfigMap.Name, "files")
		h.Expect(t, "Hadoop's", plans.VolumeAt(t, pod, plans.Env(pod, "HADOOP_CONF_DIR")).ConfigMap.Name, "site")
	}
	l.ExpectProperties("spark.executorEnv.SPARK_CONF_DIR", "/etc/spark/conf", "spark.executorEnv.HADOOP_CONF_DIR", plans.Unset)
}

func TestEnvWinsOverTheOlderFormsAndSeesSparksVariables(t *testing.T) {
	const role = `{envVars: {A: old, B: old}, env: [{name: A, value: new}, {name: B, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}},
		{name: IP, value: $(SPARK_EXECUTOR_POD_IP)}, {name: APP, value: $(SPARK_APPLICATION_ID)}]}`
	l := launchOf(t, object("{driver: "+role+", executor: "+role+"}"))
	h.Expect(t, "driver's A", plans.Env(l.Driver, "A"), "new")
	l.ExpectProperties("spark.executorEnv.A", "new", "spark.executorEnv.B", plans.Unset, "spark.executorEnv.APP", "$(SPARK_APPLICATION_ID)")
	h.Expect(t, "executor's first variable", l.Executor.Spec.Containers[0].Env[0].Name, "SPARK_EXECUTOR_POD_IP")
}

func TestSparkContainerIsFoundInATemplate(t *testing.T) {
	l := launchOf(t, object(`
image: null
driver: {template: {apiVersion: v1, kind: Pod, spec: {containers: [{name: proxy, image: proxy}, {name: spark-kubernetes-driver, image: d}]}}}
executor: {template: {spec: {containers: [{name: main, image: e}]}}}`))
	h.Expect(t, "driver's first container", l.Driver.Spec.Containers[0].Image, "d")
	l.ExpectProperties("spark.kubernetes.executor.podTemplateContainerName", "main", "spark.kubernetes.executor.container.image", "e")
	h.Expect(t, "findings", len(l.Findings), 0)
}

func TestIvyStaysWhereTheUserMovedIt(t *testing.T) {
	l := launchOf(t, object(`{deps: {packages: ["a:b:1"]}, driver: {javaOptions: -Divy.home=/tmp}}`))
	l.ExpectProperties("spark.jars.ivy", plans.Unset)
}

func TestLocalMasterNeedsNothingOfExecutors(t *testing.T) {
	l := launchOf(t, object(`{image: null, driver: {image: d, kubernetesMaster: "local[2]"}}`))
	l.ExpectProperties("spark.kubernetes.executor.podTemplateFile", plans.Unset, "spark.kubernetes.driver.master", "local[2]")
}

func TestUIService(t *testing.T) {
	for spec, want := range map[string][2]int32{
		"{}":                                   {4040, 4040},
		`{sparkConf: {spark.ui.port: "4050"}}`: {4050, 4050},
		`{sparkUIOptions: {servicePort: 80}}`:  {80, 4040},
		`{sparkUIOptions: {serviceType: NodePort}, sparkConf: {spark.ui.port: "4050"}}`: {4040, 4050},
	} {
		port := launchOf(t, object(spec)).UIService.Spec.Ports[0]
		h.Expect(t, spec, [2]int32{port.Port, port.TargetPort.IntVal}, want)
	}
	h.Expect(t, "Service of a job without a UI", launchOf(t, object(`{sparkConf: {spark.ui.enabled: "false"}}`)).UIService, nil)

	o := object()
	o.Name = strings.Repeat("a", 63)
	h.Expect(t, "long name", launchOf(t, o).UIService.Name, strings.Repeat("a", 47)+"-90444f35-ui-svc")
}

func TestRefusalsNameTheFieldAndTheValue(t *testing.T) {
	const volume = "spark.kubernetes.executor.volumes."
	for spec, phrases := range map[string][]string{
		"{sparkVersion: latest}":                                                                  {"spec.sparkVersion", `"latest"`},
		"{mainClass: null}":                                                                       {"spec.mainClass"},
		"{mainApplicationFile: tally.jar}":                                                        {"spec.mainApplicationFile", `"tally.jar"`, "local:///"},
		"{imagePullPolicy: Sometimes}":                                                            {"spec.imagePullPolicy", `"Sometimes"`},
		"{memoryOverheadFactor: NaN}":                                                             {"spec.memoryOverheadFactor", `"NaN"`},
		"{restartPolicy: {type: Maybe}}":                                                          {"spec.restartPolicy.type", `"Maybe"`},
		"{driver: {memory: 400m}}":                                                                {"spec.driver.memory", `"400m"`, "450m"},
		"{driver: {memoryLimit: 1g}}":                                                             {"spec.driver.memoryLimit", `"1g"`, "1408Mi"},
		"{driver: {podName: Tally}}":                                                              {"spec.driver.podName", `"Tally"`},
		"{driver: {serviceAccount: other/admin}}":                                                 {"spec.driver.serviceAccount", `"other/admin"`},
		"{driver: {cores: 0.5}}":                                                                  {"spec.driver.cores", "0.5", "whole number"},
		"{executor: {cores: 2, coreLimit: 500m}}":                                                 {"spec.executor.coreLimit", `"500m"`},
		"{executor: {coreRequest: half}}":                                                         {"spec.executor.coreRequest", `"half"`},
		"{executor: {labels: {spark-role: x}}}":                                                   {`spec.executor.labels["spark-role"]`},
		"{executor: {labels: {run: 2030-01-01T00:00}}}":                                           {"spec.executor.labels.run", `"2030-01-01T00:00"`},
		"{executor: {nodeSelector: {a b: c}}}":                                                    {"spec.executor.nodeSelector", `"a b"`},
		"{executor: {sidecars: [{name: s}]}}":                                                     {"spec.executor", `"s" has no image`},
		"{executor: {ports: [{name: p, containerPort: 0}]}}":                                      {"spec.executor", "0 is not a valid port"},
		"{executor: {template: {spec: {containers: 7}}}}":                                         {"spec.executor.template.spec.containers", "write a list"},
		"{sparkUIOptions: {serviceType: ExternalName}}":                                           {"spec.sparkUIOptions.serviceType", `"ExternalName"`},
		`{sparkConf: {spark.ui.port: "7078"}}`:                                                    {`spec.sparkConf["spark.ui.port"]`, "7078 twice"},
		`{sparkConf: {spark.driver.bindAddress: 0.0.0.0}}`:                                        {`spec.sparkConf["spark.driver.bindAddress"]`},
		`{sparkConf: {spark.memory.offHeap.enabled: "true"}}`:                                     {"spark.memory.offHeap.size"},
		`{sparkConf: {spark.driver.resource.gpu.amount: "1"}}`:                                    {"spark.driver.resource.gpu.vendor"},
		`{sparkConf: {spark.kerberos.principal: me}}`:                                             {"spark.kerberos.principal", "spark.kerberos.keytab"},
		"{sparkConf: {" + volume + "csi.v.mount.path: /v}}":                                       {`"csi"`, "pod template"},
		"{sparkConf: {" + volume + "nfs.v.mount.path: /v}}":                                       {volume + "nfs.v.options.server"},
		"{driver: {configMaps: [{name: c, path: /opt/spark/conf/}]}}":                             {"spec.driver", `both mounted at "/opt/spark/conf"`},
		"{dynamicAllocation: {enabled: true, minExecutors: 5, maxExecutors: 2}}":                  {"spec.dynamicAllocation.minExecutors", "5"},
		"{sparkConf: {spark.kubernetes.driver.pod.featureSteps: a.B}}":                            {"featureSteps", "pod template"},
		"{sparkConf: {spark.kubernetes.executor.podNamePrefix: My_Job}}":                          {"podNamePrefix", `"My_Job"`},
		"{sparkConf: {spark.big: " + strings.Repeat("x", 1<<20) + "}}":                            {"1 MiB"},
		"{executor: {sidecars: [{name: s, image: s, volumeMounts: [{name: v, mountPath: /v}]}]}}": {`mounts "v"`},
	} {
		plan := planOf(object(spec))
		h.Expect(t, "objects", plan.Objects, nil)
		h.ExpectPhrases(t, plan.Policy.Invalid, phrases...)
	}
}

// Invariant 6.
func TestNothingOnTheOperatorsDiskOrInAnotherNamespaceIsReached(t *testing.T) {
	const secret = "/var/run/secrets/hunter2"
	for _, key := range []string{
		"spark.kubernetes.driver.podTemplateFile", "spark.kubernetes.executor.podTemplateFile", "spark.kubernetes.kerberos.krb5.path",
		"spark.kerberos.keytab", "spark.kubernetes.context", "spark.kubernetes.authenticate.submission.oauthTokenFile",
		"spark.kubernetes.authenticate.driver.caCertFile", "spark.kubernetes.authenticate.driver.clientKeyFile",
		"spark.kubernetes.authenticate.driver.oauthToken", "spark.kubernetes.driver.secretKeyRef.PASSWORD",
	} {
		const kerberos = "{sparkConf: {spark.kerberos.principal: me, spark.kerberos.keytab: local:///k}}"
		invalid := planOf(object(kerberos, "{sparkConf: {"+key+": "+secret+"}}")).Policy.Invalid
		if !strings.Contains(invalid, key) || strings.Contains(invalid, secret) {
			t.Errorf("%s: got %q, want a refusal with the key and without the value", key, invalid)
		}
	}
	upload := object("{deps: {files: [/etc/passwd]}, sparkConf: {spark.kubernetes.file.upload.path: s3a://mine}}")
	h.ExpectPhrases(t, planOf(upload).Policy.Invalid, "spec.deps.files", "operator's disk")
	h.ExpectPhrases(t, planOf(object("{sparkConf: {spark.kubernetes.namespace: other}}")).Policy.Invalid, `"other"`)

	l := launchOf(t, object(`{sparkConf: {spark.kubernetes.namespace: jobs}, driver: {template: {metadata: {namespace: other, name: x}}},
		executor: {template: {metadata: {namespace: other}}}}`))
	h.Expect(t, "driver", l.Driver.Namespace+"/"+l.Driver.Name, "jobs/tally-driver")
	h.Expect(t, "executor template's namespace", l.Executor.Namespace, "")
}

func TestCredentialsInAURIStayOutOfFindings(t *testing.T) {
	plan := planOf(object(`{deps: {jars: ["user:hunter2@files.example.com/a.jar", "//user:hunter2@files.example.com/a.jar", "files/a.jar?token=hunter2"]}}`))
	if told := plan.Findings.Summary("error") + plan.Findings.Summary("warning"); told == "" || strings.Contains(told, "hunter2") {
		t.Errorf("got %q, want a finding without the password", told)
	}
}
