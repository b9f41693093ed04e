package submitter

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// buildObjects returns the objects for a request. Their names derive from the submission ID, so a repeated request
// gives the same objects.
func (s *Server) buildObjects(request *Request, now time.Time) (*resources.Objects, *Error) {
	submission := &resources.Submission{Args: request.Args, Driver: request.Driver, Executor: request.Executor}
	job, findings := submission.Job()
	if len(findings.Errors()) == 0 && !slices.Contains(s.Namespaces, job.Namespace) {
		return nil, newError(http.StatusForbidden, CodeBadRequest, fmt.Sprintf(
			"spark.kubernetes.namespace: this submitter does not serve %.63q; "+
				"ask an administrator to add it to --namespaces", job.Namespace))
	}
	s.completeJob(job, request, now)

	objects, buildFindings := resources.Build(job)
	findings.Add(buildFindings...)
	if invalid := findings.Errors(); len(invalid) > 0 {
		code := CodeInvalidArgs
		if strings.Contains(invalid[0].Field, "_pod_template") {
			code = CodeInvalidTemplate
		}
		return nil, newError(http.StatusBadRequest, code, findings.Summary(finding.Error))
	}

	objects.Pod.OwnerReferences = request.Driver.OwnerReferences
	objects.Pod.Finalizers = request.Driver.Finalizers
	idAnnotation := map[string]string{commonv1.AnnotationSubmissionID: request.SubmissionID}
	for _, object := range append(objects.Dependents(), objects.Pod) {
		object.SetAnnotations(objectmeta.MergeMaps(object.GetAnnotations(), idAnnotation))
	}
	return objects, nil
}

// completeJob sets the fields of the job that do not come from the arguments of spark-submit.
func (s *Server) completeJob(job *resources.Job, request *Request, now time.Time) {
	job.Attempt = resources.Attempt{SubmissionID: request.SubmissionID, StartTime: now}
	job.Version = s.Version
	if version, err := sparkconf.ParseVersion(request.Driver.Annotations[commonv1.AnnotationSparkVersion]); err == nil {
		job.Version = version
	}
	if job.Conf.Get(sparkconf.KeyDriverPodName) == "" {
		job.Conf.Set(sparkconf.KeyDriverPodName, job.Name+"-"+job.Attempt.ID()[:8]+"-driver", "")
	}

	job.Identity.ServiceAccounts = s.ServiceAccounts
	job.Identity.Generate = false
	if owner := metav1.GetControllerOf(&request.Driver); owner != nil {
		// Until the driver pod exists and can own the other objects, they belong to the pod's owner.
		job.Owner = &metav1.OwnerReference{APIVersion: owner.APIVersion, Kind: owner.Kind, Name: owner.Name, UID: owner.UID}
		job.Identity.AllowedServiceAccounts = generatedServiceAccountNames(job, owner.Name)
	}
}

// generatedServiceAccountNames returns the ServiceAccounts that the operator may have generated for a SparkApplication.
func generatedServiceAccountNames(job *resources.Job, applicationName string) []string {
	kindInfix := kubeflow.SparkApplication.ServiceAccountInfix
	names := []string{rbac.ServiceAccountName(kindInfix, applicationName)}
	if schedule := job.Conf.Get(sparkconf.Driver.KubernetesKey("label." + v1beta2.LabelSchedule)); schedule != "" {
		names = append(names, rbac.ScheduleServiceAccountName(kindInfix, schedule))
	}
	if name := job.Driver.Template.Spec.ServiceAccountName; strings.HasPrefix(name, rbac.SharedServiceAccountPrefix) {
		names = append(names, name)
	}
	return names
}
