package sparkjob

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/spark/dialect"
)

// Prepare implements framework.Preparer. It never fails: what cannot be done is reported in the status or the log, and
// is no reason to hold the status back.
func (r *reconciliation) Prepare(ctx context.Context, writer *framework.Writer) error {
	in, preparation := &r.input, &r.outcome.Preparation
	r.holdForLogCopy(ctx, writer)
	if preparation.SaveDriverLog {
		r.prepared.LogSecret = r.saveDriverLog(ctx, writer, r.outcome.Record.LatestAttempt().Number)
	}
	if preparation.ReadSparkDefaults {
		if text, err := r.cachedSparkDefaults(ctx); err == nil {
			r.prepared.SparkDefaults = &text
		}
	}
	if preparation.RememberSizes != nil {
		r.rememberSizes(ctx, writer, preparation.RememberSizes)
	}
	if preparation.ReviewPermissions {
		objects := in.Plan.Objects
		stored := meta.FindStatusCondition(in.Stored.Conditions, commonv1.ConditionPermissionsMissing)
		r.prepared.MissingPermissions = new(r.client.DescribeMissingPermissions(ctx, in.Job.Namespace,
			objects.Pod.Spec.ServiceAccountName, objects.DriverFeatures, ptr.Deref(stored, metav1.Condition{}).Message))
	}
	if executor := preparation.DryRunExecutor; executor != nil {
		result, _ := r.dryRunsByDriver.Get(
			string(r.outcome.Record.LatestAttempt().DriverUID),
			func() (framework.PodDryRun, error) {
				return r.client.DryRunPod(ctx, executor), nil
			},
		)
		r.prepared.ExecutorRejection, r.injected = result.Err, result.Injected
	}
	if preparation.FindExecutorRefusal && r.prepared.ExecutorRejection == nil {
		r.prepared.ExecutorRefusal = r.findExecutorRefusal(ctx)
	}
	for _, service := range preparation.ServerServices {
		r.writeServerService(ctx, writer, service)
	}
	if preparation.ExposeDriver {
		r.prepared.UI = r.exposeDriver(ctx, writer)
	}
	err := r.deleteFromPreviousOperator(ctx, writer, preparation.DeleteFromPreviousOperator)
	if err != nil && !errors.Is(err, framework.ErrStale) {
		log.FromContext(ctx).Error(err, "Cannot delete an object that the previous operator created")
	}
	return nil
}

// cachedSparkDefaults returns the text of the job's spark-defaults.conf, which is empty if there is no such file.
func (r *reconciliation) cachedSparkDefaults(ctx context.Context) (string, error) {
	text, err := r.sparkDefaults.Get(r.input.Job.Namespace+"/"+r.input.Plan.DefaultsFrom, func() (string, error) {
		return r.readSparkDefaults(ctx)
	})
	return text, client.IgnoreNotFound(err)
}

func (r *reconciliation) writeServerService(ctx context.Context, writer *framework.Writer, service *corev1.Service) {
	err := writer.CreateOrUpdate(ctx, service, framework.UpdatePolicy{})
	if err == nil {
		return
	}
	r.prepared.ExposureProblems = append(r.prepared.ExposureProblems,
		fmt.Sprintf("The Service %s does not match the spec yet: %v.", service.Name, err))
	if service == r.input.Plan.PersistentServices[0] {
		r.prepared.LacksServerService = true
	}
}

// exposeDriver creates the Services and Ingresses of a running driver, and returns where the driver's UI is.
func (r *reconciliation) exposeDriver(ctx context.Context, writer *framework.Writer) *dialect.UI {
	plan, err := r.fullPlan(ctx, writer)
	if err != nil {
		plan = &r.input.Plan
	}
	wanted, ui := r.input.Exposure(plan), &dialect.UI{}
	for _, object := range wanted.AttemptObjects() {
		// The status needs the addresses of these two, which the cache does not have.
		isInStatus := object == wanted.UIService || object == wanted.UIIngress
		if !isInStatus && r.input.Dependent(object) != nil {
			continue
		}
		stored, err := r.createDependent(ctx, writer, object)
		service, isService := stored.(*corev1.Service)
		switch {
		case err != nil:
			r.prepared.ExposureProblems = append(r.prepared.ExposureProblems,
				fmt.Sprintf("There is no %s %s yet: %v.", gvk.KindOf(object), object.GetName(), err))
		case isService && object == wanted.UIService:
			ui.Service = service.Name
			ui.Port = wanted.UIService.Spec.Ports[0].Port
			ui.Address = net.JoinHostPort(service.Spec.ClusterIP, strconv.Itoa(int(ui.Port)))
		case object == wanted.UIIngress:
			ui.Ingress = object.GetName()
			ui.IngressAddress = wanted.UIAddress
		}
	}
	return ui
}
