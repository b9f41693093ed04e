package apache_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/dialect/apache"
	"stoker.dev/stoker/internal/spark/kueue"
	"stoker.dev/stoker/internal/spark/resources"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

var kind = apache.SparkApplication

func planOf(patches ...string) dialect.Plan {
	return kind.Preview(kinds.DefaultSettings(), plans.NewObject(kind.Descriptor, patches...))
}

func mustPlan(t *testing.T, patches ...string) *plans.DecodedPlan {
	t.Helper()
	return plans.DecodePlan(t, planOf(patches...))
}

func TestObjectsHaveThePreviousOperatorsNamesLabelsAndDefaults(t *testing.T) {
	job := mustPlan(
		t,
		"{sparkConf: {spark.kubernetes.container.image: 'spark:{{SPARK_VERSION}}', spark.kubernetes.namespace: elsewhere}}",
	)
	h.Expect(
		t,
		"objects",
		fmt.Sprint(job.Driver.Name, plans.KindsAndNames(job.Objects.Dependents()[len(job.Objects.RoleBindings)+1:])),
		"tally-0-driver[ConfigMap/tally-0-spark-drv-conf-map Service/tally-0-driver-svc NetworkPolicy/tally-0-policy]",
	)
	h.Expect(t, "image", job.Driver.Spec.Containers[0].Image, "spark:4.1.2")
	h.Expect(t, "escalation", *job.Driver.Spec.Containers[0].SecurityContext.AllowPrivilegeEscalation, false)
	for _, labels := range []map[string]string{job.Driver.Labels, job.Objects.Service.Labels} {
		h.Expect(
			t,
			"labels",
			fmt.Sprintln(labels["spark.operator/name"], labels["spark.operator/spark-app-name"], labels["spark-app-selector"]),
			"spark-kubernetes-operator tally tally-0\n",
		)
	}
	job.ExpectProperties("spark.app.id", "tally-0", "spark.kubernetes.namespace", "jobs", "spark.authenticate",
		"true", "spark.io.encryption.enabled", "true", "spark.kubernetes.executor.deleteOnTermination", "false",
		"spark.kubernetes.executor.label.spark.operator/spark-app-name", "tally")
	h.Expect(t, "findings", len(job.Findings), 0)
	h.Expect(
		t,
		"policy",
		plans.ToJSON(plans.Find[*networkingv1.NetworkPolicy](t, job.Objects.ExtraObjects, "tally-0-policy").Spec),
		`{"podSelector":{"matchLabels":{"spark-app-selector":"tally-0","spark-role":"executor"}},`+
			`"ingress":[{"from":[{"podSelector":{"matchLabels":{"spark-app-selector":"tally-0"}}}]}],"policyTypes":["Ingress"]}`,
	)
	mustPlan(
		t,
		"{sparkConf: {spark.authenticate: 'false', spark.app.name: Mine}}",
	).ExpectProperties("spark.authenticate", "false", "spark.app.name", "Mine")
}

func TestLongAppIDIsShortenedAsByThePreviousOperator(t *testing.T) {
	obj := plans.NewObject(kind.Descriptor)
	obj.Namespace, obj.Name = "default", strings.Repeat("a", 50)
	h.Expect(
		t,
		"driver",
		kind.Preview(kinds.DefaultSettings(), obj).Objects.Pod.Name,
		"aaaaaaaaa-1ghkrkjcwvmrg1ov4st3em22tei5g6irmjcr-driver",
	)
}

func TestOnlyAJobThatNamesItsServiceAccountChoosesItsAppID(t *testing.T) {
	job := mustPlan(t, "{sparkConf: {spark.app.id: other-0}}")
	job.ExpectProperties("spark.app.id", "tally-0")
	job.ExpectWarning(`spec.sparkConf["spark.app.id"]`)
	const named = "{sparkConf: {spark.kubernetes.authenticate.driver.serviceAccountName: spark}}"
	h.Expect(t, "driver", mustPlan(t, named, "{sparkConf: {spark.app.id: mine}}").Driver.Name, "mine-driver")
	plans.ExpectFinding(
		t,
		planOf(named, "{sparkConf: {spark.app.id: Not_A_Name}}").Findings,
		finding.Error,
		`spec.sparkConf["spark.app.id"]`,
	)
}

func TestFirstItemIsTheMainFileAndTheRestAreDependencies(t *testing.T) {
	for _, class := range []string{"null", "org.apache.spark.deploy.PythonRunner"} {
		job := mustPlan(
			t,
			"{jars: null, mainClass: "+class+", pyFiles: 'local:///a.py, local:///b.py', "+
				"files: 'local:///c.txt', driverArgs: [a b]}",
		)
		h.ExpectPhrases(t, job.Args(), "--class org.apache.spark.deploy.PythonRunner local:///a.py a b")
		job.ExpectProperties("spark.submit.pyFiles", "local:///b.py", "spark.files", "local:///c.txt",
			"spark.kubernetes.resource.type", "python")
		h.Expect(t, "findings", len(job.Findings), 0)
	}
	job := mustPlan(t, "{jars: 'local:///a.jar,local:///b.jar', sparkConf: {spark.jars: 'local:///c.jar'}}")
	h.ExpectPhrases(t, job.Args(), "--class com.example.Tally local:///a.jar")
	job.ExpectProperties("spark.jars", "local:///b.jar,local:///c.jar,local:///a.jar")
	h.ExpectPhrases(t, mustPlan(t, "{jars: null}").Args(), "--class com.example.Tally spark-internal")
	h.ExpectPhrases(
		t,
		mustPlan(t, "{jars: null, mainClass: null, sparkRFiles: 'local:///a.R'}").Args(),
		"RRunner local:///a.R",
	)
}

func TestFirstContainerIsSparksUnlessAPropertyNamesAnother(t *testing.T) {
	const pod = "{driverSpec: {podTemplateSpec: {spec: {containers: [{workingDir: /first}, " +
		"{name: second, image: i, securityContext: {privileged: true}}]}}}}"
	containers := mustPlan(t, pod,
		"{sparkConf: {spark.kubernetes.driver.podTemplateFile: /beaten}}").Driver.Spec.Containers
	h.Expect(t, "Spark's", containers[0].Name+containers[0].WorkingDir, "spark-kubernetes-driver/first")
	h.Expect(t, "escalation of a privileged sidecar", containers[1].SecurityContext.AllowPrivilegeEscalation, nil)
	const chooseSecond = "{sparkConf: {spark.kubernetes.driver.podTemplateContainerName: second}}"
	named := strings.Replace(pod, "workingDir", "name: first, image: i, workingDir", 1)
	h.Expect(t, "Spark's", mustPlan(t, named, chooseSecond).Driver.Spec.Containers[0].Name, "second")
}

func TestJobOnAClusterMakesNoPodsAndNeedsNoRole(t *testing.T) {
	job := mustPlan(t, "{sparkConf: {spark.master: 'spark://shared-master-svc:7077'}}")
	job.ExpectProperties("spark.master", "spark://shared-master-svc:7077", "spark.authenticate", plans.Unset,
		"spark.kubernetes.executor.podTemplateFile", plans.Unset)
	h.Expect(t, "bindings and findings", len(job.Objects.RoleBindings)+len(job.Findings), 0)
}

func TestDriverMayDeleteByLabel(t *testing.T) {
	needs := rbac.Needs(
		"jobs",
		rbac.JobPermissions(
			mustPlan(t, "{applicationTolerations: {restartConfig: {restartPolicy: Always}}}").Objects.DriverFeatures,
		),
	)
	for _, resource := range []string{"pods", "services", "configmaps", "persistentvolumeclaims"} {
		h.Expect(
			t,
			resource,
			rbac.Covers(needs, rbac.Action{Namespace: "jobs", Verb: "deletecollection", Resource: resource}),
			true,
		)
	}
}

func service(name string) string {
	return "serviceMetadata: {name: " + name + "}, serviceSpec: {ports: [{port: 80, targetPort: 4040}]}"
}

func TestExtraObjectsGetDefaultsAndKeepTheUsersFields(t *testing.T) {
	extras := mustPlan(t, `{configMapSpecs: [{name: files, data: {a: b}}],
 driverServiceIngressList: [{`+service("ui")+`, ingressMetadata: {name: in}, ingressSpec: {ingressClassName: edge}}],
 driverHttpRouteList: [{`+service("http")+`, httpRouteMetadata: {name: h},
   httpRouteSpec: {parentRefs: [{name: gate}]}}],
 driverGrpcRouteList: [{`+service("grpc")+`, grpcRouteMetadata: {name: g},
   grpcRouteSpec: {parentRefs: [{name: gate}]}}]}`).Objects.ExtraObjects
	h.Expect(t, "files", plans.Find[*corev1.ConfigMap](t, extras, "files").Data["a"], "b")
	ui := plans.Find[*corev1.Service](t, extras, "ui")
	h.Expect(t, "selector", plans.ToJSON(ui.Spec.Selector), `{"spark-app-selector":"tally-0","spark-role":"driver"}`)
	h.Expect(t, "a label that the driver deletes by", ui.Labels[resources.LabelAppID], "")
	h.ExpectPhrases(
		t,
		plans.ToJSON(plans.Find[*networkingv1.Ingress](t, extras, "in").Spec),
		`"ingressClassName":"edge"`,
		`"name":"ui","port":{"number":80}`,
	)
	h.ExpectPhrases(t, plans.ToJSON(plans.Find[*gatewayv1.HTTPRoute](t, extras, "h").Spec), `"gate"`, `"PathPrefix"`,
		`{"name":"http","port":80}`)
	h.ExpectPhrases(
		t,
		plans.ToJSON(plans.Find[*gatewayv1.GRPCRoute](t, extras, "g").Spec),
		`"gate"`,
		`{"name":"grpc","port":80}`,
	)
	for _, object := range extras {
		h.Expect(t, "owner of "+object.GetName(), object.GetOwnerReferences()[0].Name, "tally")
	}
}

func TestBadInputIsNamed(t *testing.T) {
	const steps = "spark.kubernetes.driver.pod.featureSteps"
	for patch, field := range map[string]string{
		"{deploymentMode: ClientMode}": "spec.deploymentMode",
		"{jars: [a]}":                  "spec.jars",
		"{sparkConf: null}":            `spec.sparkConf["spark.kubernetes.container.image"]`,

		"{configMapSpecs: [{name: a}, {name: a}]}":                 "spec.configMapSpecs[1].name",
		"{sparkConf: {" + steps + ": com.example.Step}}":           `spec.sparkConf["` + steps + `"]`,
		"{configMapSpecs: [{name: tally-0-spark-drv-conf-map}]}":   "spec.configMapSpecs[0].name",
		"{driverSpec: {podTemplateSpec: {spec: {containers: 1}}}}": "spec.driverSpec.podTemplateSpec.spec.containers",

		"{applicationTolerations: {restartConfig: {restartPolicy: X}}}": "" +
			"spec.applicationTolerations.restartConfig.restartPolicy",

		"{driverServiceIngressList: [{serviceSpec: {type: ExternalName}}]}": "" +
			"spec.driverServiceIngressList[0].serviceSpec.type",

		"{driverGrpcRouteList: [{" + service("s") + ", grpcRouteMetadata: {}}]}": "" +
			"spec.driverGrpcRouteList[0].grpcRouteMetadata.name",

		"{driverHttpRouteList: [{" + service("s") + ", httpRouteMetadata: {name: r}}]}": "" +
			"spec.driverHttpRouteList[0].httpRouteSpec.parentRefs",

		"{driverServiceIngressList: [{serviceMetadata: {name: s}, ingressMetadata: {}}]}": "" +
			"spec.driverServiceIngressList[0].serviceSpec.ports",
	} {
		plans.ExpectFinding(t, planOf(patch).Findings, finding.Error, field)
	}
	for _, key := range []string{
		"spark.kubernetes.operator.reconciler.appStatusListenerClassNames",
		"spark.master.url.prefix",
	} {
		mustPlan(t, "{sparkConf: {"+key+": x}}").ExpectWarning(`spec.sparkConf["` + key + `"]`)
	}
	const optional = "org.apache.spark.deploy.k8s.features.KerberosConfDriverFeatureStep"
	job := mustPlan(
		t,
		"{sparkConf: {spark.kubernetes.driver.pod.excludedFeatureSteps: "+optional+
			", spark.kubernetes.kerberos.krb5.configMapName: krb}}",
	)
	h.Expect(t, "a volume of the excluded step", strings.Contains(plans.ToJSON(job.Driver), "krb"), false)
}

func TestWorkloadIsSizedAsThePodsAndHoldsNoConfiguration(t *testing.T) {
	settings, obj := kinds.DefaultSettings(), plans.NewObject(
		kind.Descriptor,
		"{sparkConf: {spark.executor.instances: '3', spark.kubernetes.driverEnv.TOKEN: hunter2}}",
	)
	obj.Labels = map[string]string{kueue.LabelQueue: "batch"}
	h.ExpectPhrases(t, fmt.Sprint(kind.Preview(settings, obj).Findings), "kueue.enabled")
	h.Expect(t, "objects without Kueue", kind.Preview(settings, obj).Objects, nil)

	settings.Kueue = true
	workload := plans.ToJSON(kind.Preview(settings, obj).Objects.Workload)
	h.ExpectPhrases(t, workload, `"queueName":"batch"`, `"name":"spark-driver","count":1`,
		`"name":"spark-executor","count":3`, `"memory":"1408Mi"`)
	h.Expect(t, "a value in the Workload", strings.Contains(workload, "hunter2"), false)

	placed := kueue.Placements{"spark-executor": {{NodeSelector: map[string]string{"pool": "spot"}}}}
	job := plans.DecodePlan(
		t,
		kind.PlanAdmitted(settings, obj, kind.Open(settings, obj), resources.Attempt{Number: 1}, placed),
	)
	h.Expect(t, "pools", job.Driver.Spec.NodeSelector["pool"]+"/"+job.Executor.Spec.NodeSelector["pool"], "/spot")

	obj.Spec = h.Patched(string(obj.Spec), "{sparkConf: {spark.dynamicAllocation.enabled: 'true'}}")
	plans.ExpectFinding(
		t,
		kind.Preview(settings, obj).Findings,
		finding.Error,
		`spec.sparkConf["spark.dynamicAllocation.enabled"]`,
	)
}
