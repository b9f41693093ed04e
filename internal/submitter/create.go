package submitter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/dialect/kubeflow"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

// build returns the objects of a request. Their names follow from its id, so a repeat makes no second set.
func (s *Server) build(request *Request, now time.Time) (*spark.Objects, *Error) {
	job, findings := (&spark.Submission{Args: request.Args, Driver: request.Driver, Executor: request.Executor}).Job()
	if len(findings.Errors()) == 0 && !slices.Contains(s.Namespaces, job.Namespace) {
		return nil, refuse(http.StatusForbidden, CodeBadRequest,
			fmt.Sprintf("spark.kubernetes.namespace: this submitter does not serve %.63q; ask an administrator to add it to --namespaces", job.Namespace))
	}
	job.Attempt, job.Version = spark.Attempt{Submission: request.SubmissionID, StartTime: now}, s.Version
	if version, err := spark.ParseVersion(request.Driver.Annotations[commonv1.AnnotationSparkVersion]); err == nil {
		job.Version = version
	}
	if job.Conf.Get(spark.KeyDriverPodName) == "" {
		job.Conf.Set(spark.KeyDriverPodName, job.Name+"-"+job.Attempt.ID()[:8]+"-driver", "")
	}
	job.Identity.Accounts, job.Identity.Generate = s.Accounts, false
	if owner := metav1.GetControllerOf(&request.Driver); owner != nil {
		// Until there is a pod to own them, the other objects go with the pod's owner.
		job.Owner = &metav1.OwnerReference{APIVersion: owner.APIVersion, Kind: owner.Kind, Name: owner.Name, UID: owner.UID}
		job.Identity.GivenAccount = access.AccountName(kubeflow.SparkApplication.AccountWord, owner.Name)
	}

	objects, more := spark.Build(job)
	findings.Add(more...)
	if refused := findings.Errors(); len(refused) > 0 {
		code := CodeInvalidArgs
		if strings.Contains(refused[0].Field, "_pod_template") {
			code = CodeInvalidTemplate
		}
		return nil, refuse(http.StatusBadRequest, code, findings.Summary(finding.Error))
	}
	objects.Pod.OwnerReferences, objects.Pod.Finalizers = request.Driver.OwnerReferences, request.Driver.Finalizers
	for _, object := range append(objects.Dependents(), objects.Pod) {
		meta := metav1.ObjectMeta{Annotations: object.GetAnnotations()}
		metav1.SetMetaDataAnnotation(&meta, commonv1.AnnotationSubmission, request.SubmissionID)
		object.SetAnnotations(meta.Annotations)
	}
	return objects, nil
}

// create makes what the pod mounts, then the pod, and then the pod the owner of the rest, as spark-submit leaves it.
func (s *Server) create(ctx context.Context, objects *spark.Objects) (*Receipt, error) {
	id, pod := objects.Pod.Annotations[commonv1.AnnotationSubmission], &corev1.Pod{}
	err := s.API.Get(ctx, client.ObjectKeyFromObject(objects.Pod), pod)
	existed := err == nil
	if apierrors.IsNotFound(err) {
		pod, existed, err = s.launch(ctx, objects)
	}
	if err != nil {
		return nil, err
	}
	if pod.Annotations[commonv1.AnnotationSubmission] != id {
		return nil, refuse(http.StatusConflict, CodeDriverExists, fmt.Sprintf("the pod %s already exists, for another submission", pod.Name))
	}
	for _, object := range objects.Dependents() {
		if err := s.handOver(ctx, object, pod); err != nil {
			return nil, err
		}
	}
	return &Receipt{
		SubmissionID: id, AppName: pod.Labels["spark-app-name"], Message: "the driver pod exists", SubmittedAt: pod.CreationTimestamp.UTC().Format(time.RFC3339),
		AppID: pod.Labels[spark.LabelAppID], DriverPod: pod.Name, DriverUID: string(pod.UID), Namespace: pod.Namespace, Duplicate: existed,
	}, nil
}

// launch returns the pod of the driver's name, which another replica may have been quicker to create.
func (s *Server) launch(ctx context.Context, objects *spark.Objects) (pod *corev1.Pod, existed bool, err error) {
	var made []client.Object
	for _, object := range objects.Dependents() {
		if err = s.API.Create(ctx, object); err == nil {
			made = append(made, object)
		} else if err = client.IgnoreAlreadyExists(err); err != nil {
			break
		}
	}
	if pod = objects.Pod.DeepCopy(); err == nil {
		err = s.API.Create(ctx, pod)
	}
	if existed = apierrors.IsAlreadyExists(err); existed {
		pod = &corev1.Pod{}
		err = s.API.Get(ctx, client.ObjectKeyFromObject(objects.Pod), pod)
	}
	// After any other error the pod may exist all the same, and need them.
	isAnothers := existed && err == nil && pod.Annotations[commonv1.AnnotationSubmission] != objects.Pod.Annotations[commonv1.AnnotationSubmission]
	if isAnothers || isRefused(err) {
		for _, object := range made {
			if err := s.API.Delete(ctx, object, client.Preconditions{UID: new(object.GetUID())}); client.IgnoreNotFound(err) != nil {
				s.Log.Error(err, "Cannot remove an object of a submission that was refused", "name", object.GetName())
			}
		}
	}
	return pod, existed, err
}

// handOver passes over an object that has gone, and over a claim of that name that is someone else's.
func (s *Server) handOver(ctx context.Context, object client.Object, pod *corev1.Pod) error {
	id, _ := json.Marshal(pod.Annotations[commonv1.AnnotationSubmission]) //nolint:errchkjson // A string always marshals.
	patch := fmt.Appendf(nil, `[{"op":"test","path":"/metadata/annotations/%s","value":%s},`+
		`{"op":"add","path":"/metadata/ownerReferences","value":[{"apiVersion":"v1","kind":"Pod","name":%q,"uid":%q,"controller":true}]}]`,
		strings.ReplaceAll(commonv1.AnnotationSubmission, "/", "~1"), id, pod.Name, pod.UID)
	if err := s.API.Patch(ctx, object, client.RawPatch(types.JSONPatchType, patch)); client.IgnoreNotFound(err) != nil && !apierrors.IsInvalid(err) {
		return err
	}
	return nil
}

func isRefused(err error) bool {
	if err == nil {
		return false
	}
	reason, _ := lifecycle.Classify(err)
	return reason != lifecycle.ReasonAPIUnavailable
}

func refusalFor(err error) *Error {
	switch own, isOwn := errors.AsType[*Error](err); {
	case isOwn:
		return own
	case !isRefused(err):
		return refuse(http.StatusServiceUnavailable, CodeOverloaded, "the API server did not take the job's objects: "+err.Error())
	case apierrors.IsInvalid(err):
		return refuse(http.StatusUnprocessableEntity, CodeInvalidTemplate, err.Error())
	}
	return refuse(http.StatusForbidden, CodeBadRequest, err.Error())
}
