package harness

import (
	"context"
	"errors"
	"testing"

	"github.com/go-logr/logr"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/api/kubeflow/v1alpha1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	stackablev1alpha1 "stoker.dev/stoker/api/stackable/v1alpha1"
)

// Cluster is an administrator's access to a cluster.
type Cluster struct {
	client.WithWatch
	Config     *rest.Config
	Kubeconfig string
}

// Connect connects with a kubeconfig file.
func Connect(kubeconfig string) *Cluster {
	log.SetLogger(logr.Discard())
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), apiextensionsv1.AddToScheme(scheme), v1beta2.AddToScheme(scheme),
		v1alpha1.AddToScheme(scheme), v1beta1.AddToScheme(scheme), apachev1.AddToScheme(scheme), stackablev1alpha1.AddToScheme(scheme)); err != nil {
		panic(err)
	}
	config := Must(clientcmd.BuildConfigFromFlags("", kubeconfig))
	config.QPS, config.WarningHandlerWithContext = -1, rest.NoWarnings{}
	return &Cluster{WithWatch: Must(client.NewWithWatch(config, client.Options{Scheme: scheme})), Config: config, Kubeconfig: kubeconfig}
}

// Kubectl runs kubectl.
func (c *Cluster) Kubectl(stdin string, args ...string) (string, error) {
	return Run(context.Background(), []string{"KUBECONFIG=" + c.Kubeconfig}, stdin, Cached("bin", "kubectl"), args...)
}

// Helm runs helm.
func (c *Cluster) Helm(args ...string) (string, error) {
	return Run(context.Background(), []string{"KUBECONFIG=" + c.Kubeconfig}, "", Cached("bin", "helm"), args...)
}

// InstallChart installs or upgrades a release in a namespace of its own name.
func (c *Cluster) InstallChart(release string, args ...string) error {
	_, err := c.Helm(append([]string{"upgrade", "--install", release, Path("charts", "stoker"), "--namespace", release, "--create-namespace"}, args...)...)
	return err
}

// AwaitCRD waits until a release's operator can name each kind as an owner.
func (c *Cluster) AwaitCRD(release string) error {
	return AwaitOwners(c.As(release, release), release,
		v1beta2.GroupVersion.WithKind("SparkApplication"), v1beta2.GroupVersion.WithKind("ScheduledSparkApplication"),
		v1alpha1.GroupVersion.WithKind("SparkConnect"), v1beta1.GroupVersion.WithKind("FlinkDeployment"))
}

// AwaitOwners waits until those kinds can own objects, which the API server's admission allows only some time after
// their CRDs are there.
func AwaitOwners(as *rest.Config, namespace string, kinds ...schema.GroupVersionKind) error {
	operator := Must(client.New(as, client.Options{}))
	return Await(func() (err error) {
		for _, kind := range kinds {
			owner := metav1.NewControllerRef(&metav1.ObjectMeta{Name: "probe", UID: "probe"}, kind)
			probe := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "probe", OwnerReferences: []metav1.OwnerReference{*owner}}}
			err = errors.Join(err, operator.Create(context.Background(), probe, client.DryRunAll))
		}
		return err
	})
}

// As returns a connection with a service account's token, and so with its permissions and no others.
func (c *Cluster) As(namespace, account string) *rest.Config {
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(24 * 60 * 60))}}
	subject := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: account}}
	if err := c.SubResource("token").Create(context.Background(), subject, request); err != nil {
		panic(err)
	}
	config := rest.AnonymousClientConfig(c.Config)
	config.BearerToken = request.Status.Token
	return config
}

// WriteKubeconfig writes a connection that As returned to a file.
func WriteKubeconfig(config *rest.Config, file string) error {
	return clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"test": {Server: config.Host, CertificateAuthorityData: config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"test": {Token: config.BearerToken}},
		Contexts:       map[string]*clientcmdapi.Context{"test": {Cluster: "test", AuthInfo: "test"}},
		CurrentContext: "test",
	}, file)
}

// NewNamespace creates a namespace with these service accounts, and waits for its default one.
func (c *Cluster) NewNamespace(t testing.TB, accounts ...string) string {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	Check(t, c.Create(t.Context(), namespace))
	for _, account := range accounts {
		Check(t, c.Create(t.Context(), &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace.Name, Name: account}}))
	}
	Eventually(t, func() error {
		return c.Get(t.Context(), client.ObjectKey{Namespace: namespace.Name, Name: "default"}, &corev1.ServiceAccount{})
	})
	return namespace.Name
}
