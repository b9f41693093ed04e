package flinkclient

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/flink/jobmanager"
	"stoker.dev/stoker/internal/flink/operatorconfig"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/flink/restapi"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/kube/ownership"
)

// tlsConfigTTL is how soon a renewed certificate is used.
const tlsConfigTTL = time.Minute

// Connect returns a client for the JobManager of a FlinkDeployment, whose pod has that address.
func (c *Clients) Connect(ctx context.Context, host *Job, podAddress string) (*jobmanager.Client, error) {
	plan := host.Deployed()
	timeout := plan.Options.Install.RequestTimeout
	tlsConfig, err := c.restTLS(ctx, host)
	if err != nil {
		return nil, err
	}

	if plan.Options.Install.Route.UsesService {
		target, err := c.serviceTarget(ctx, host, podAddress)
		if err != nil {
			return nil, err
		}
		return jobmanager.NewForService(target, tlsConfig, timeout), nil
	}

	port := plan.Cluster.Endpoint.Port
	if port == 0 {
		service, err := c.restService(ctx, host)
		if err != nil {
			return nil, err
		}
		for _, servicePort := range service.Spec.Ports {
			port = servicePort.TargetPort.IntVal
		}
	}
	return jobmanager.New(podAddress, port, tlsConfig, timeout), nil
}

// restTLS returns the TLS configuration for a cluster's REST API, or nil if that API has no TLS.
func (c *Clients) restTLS(ctx context.Context, host *Job) (*tls.Config, error) {
	endpoint := host.Deployed().Cluster.Endpoint
	if endpoint.TrustStore == nil {
		return nil, nil
	}
	readKeyStore := func(store *restapi.KeyStore) ([]byte, error) {
		secret := &corev1.Secret{}
		err := c.Deployments.Live.Get(ctx, client.ObjectKey{Namespace: host.Object.Namespace, Name: store.Secret}, secret)
		return secret.Data[store.Key], err
	}
	return c.tlsConfigs.Get(fmt.Sprint(host.UID, "/", host.AttemptNumber()), func() (*tls.Config, error) {
		return jobmanager.NewTLSConfig(endpoint, readKeyStore)
	})
}

// restService reads the REST Service live, because the address of a deleted Service may go to another namespace.
func (c *Clients) restService(ctx context.Context, host *Job) (*corev1.Service, error) {
	service := &corev1.Service{}
	key := client.ObjectKey{Namespace: host.Object.Namespace, Name: resources.RESTServiceName(host.Name)}
	if err := c.Deployments.Live.Get(ctx, key, service); err != nil {
		return nil, fmt.Errorf("reading the cluster's REST Service: %w", err)
	}
	return service, nil
}

// serviceTarget returns where to reach the JobManager through its REST Service, unless that Service was tampered with.
func (c *Clients) serviceTarget(ctx context.Context, host *Job, podAddress string) (restapi.ServiceTarget, error) {
	service, err := c.restService(ctx, host)
	if err != nil {
		return restapi.ServiceTarget{}, err
	}
	isOwned, err := c.ownsRESTService(ctx, host, service)
	if err != nil {
		return restapi.ServiceTarget{}, err
	}

	target, err := resources.RESTServiceTarget(service, host.Name, podAddress)
	if !isOwned {
		err = errors.New("does not belong to this cluster")
	}
	if err != nil {
		return restapi.ServiceTarget{}, fmt.Errorf(
			"the Service %s %w; undo the change to it, or ask an administrator to unset %s",
			service.Name, err, operatorconfig.KeyUseService)
	}
	return target, nil
}

// ownsRESTService reports whether a Service belongs to the host, or to the host's Deployment as under the previous
// operator.
func (c *Clients) ownsRESTService(ctx context.Context, host *Job, service *corev1.Service) (bool, error) {
	if isOwnedByHostOrGuard(service, host) {
		return true, nil
	}
	deployment := gvk.Metadata(gvk.Deployment)
	switch err := c.Deployments.Live.Get(ctx, host.Key(), deployment); {
	case apierrors.IsNotFound(err):
		return false, nil
	case err != nil:
		return false, fmt.Errorf("reading the cluster's Deployment: %w", err)
	}
	// Some versions of the previous operator left the Deployment of a session cluster without an owner.
	awaitsAdoption := host.IsFromPreviousOperator() && len(deployment.OwnerReferences) == 0
	return (isOwnedByHostOrGuard(deployment, host) || awaitsAdoption) && ownership.IsOwnedBy(service, deployment.UID), nil
}

func isOwnedByHostOrGuard(object metav1.Object, host *Job) bool {
	return slices.ContainsFunc(object.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
		return owner.UID == host.UID || owner.Kind == gvk.ConfigMap.Kind && owner.Name == guardPrefix+host.Name
	})
}
