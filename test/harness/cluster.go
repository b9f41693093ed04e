package harness

import (
	"context"
	"errors"
	"path/filepath"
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

// Connect returns an administrator's access to the cluster of a kubeconfig file.
func Connect(kubeconfig string) *Cluster {
	log.SetLogger(logr.Discard())
	scheme := runtime.NewScheme()
	err := errors.Join(
		clientgoscheme.AddToScheme(scheme), apiextensionsv1.AddToScheme(scheme), v1beta2.AddToScheme(scheme),
		v1alpha1.AddToScheme(scheme), v1beta1.AddToScheme(scheme), apachev1.AddToScheme(scheme),
		stackablev1alpha1.AddToScheme(scheme),
	)
	if err != nil {
		panic(err)
	}
	config := Must(clientcmd.BuildConfigFromFlags("", kubeconfig))
	config.QPS = -1 // No client-side rate limit.
	config.WarningHandlerWithContext = rest.NoWarnings{}
	return &Cluster{
		WithWatch:  Must(client.NewWithWatch(config, client.Options{Scheme: scheme})),
		Config:     config,
		Kubeconfig: kubeconfig,
	}
}

// Kubectl runs kubectl as the administrator, and returns its standard output.
func (c *Cluster) Kubectl(stdin string, args ...string) (string, error) {
	return Run(context.Background(), []string{"KUBECONFIG=" + c.Kubeconfig}, stdin, ToolPath("bin", "kubectl"), args...)
}

// Helm runs helm as the administrator, and returns its standard output.
func (c *Cluster) Helm(args ...string) (string, error) {
	return Run(context.Background(), []string{"KUBECONFIG=" + c.Kubeconfig}, "", ToolPath("bin", "helm"), args...)
}

// InstallChart installs or upgrades a release in a namespace of its own name.
func (c *Cluster) InstallChart(release string, args ...string) error {
	_, err := c.Helm(
		append(
			[]string{"upgrade", "--install", release, Path("charts", "stoker"), "--namespace", release, "--create-namespace"},
			args...)...)
	return err
}

// AwaitCRD waits until a release's operator can create objects that are owned by the kinds of the default APIs.
func (c *Cluster) AwaitCRD(release string) error {
	return AwaitOwners(c.ConfigFor(release, release), release,
		v1beta2.GroupVersion.WithKind("SparkApplication"), v1beta2.GroupVersion.WithKind("ScheduledSparkApplication"),
		v1alpha1.GroupVersion.WithKind("SparkConnect"), v1beta1.GroupVersion.WithKind("FlinkDeployment"))
}

// AwaitOwners waits until a client can create objects that those kinds own. The API server's admission allows that
// only some time after the CRDs have been installed.
func AwaitOwners(as *rest.Config, namespace string, kinds ...schema.GroupVersionKind) error {
	operator := Must(client.New(as, client.Options{}))
	return Await(func() (err error) {
		for _, kind := range kinds {
			owner := metav1.NewControllerRef(&metav1.ObjectMeta{Name: "probe", UID: "probe"}, kind)
			probe := &corev1.ConfigMap{
				ObjectMeta: metav1.ObjectMeta{
					Namespace:       namespace,
					Name:            "probe",
					OwnerReferences: []metav1.OwnerReference{*owner},
				},
			}
			err = errors.Join(err, operator.Create(context.Background(), probe, client.DryRunAll))
		}
		return err
	})
}

// ConfigFor returns a client configuration with a ServiceAccount's token, and so with its permissions and no others.
func (c *Cluster) ConfigFor(namespace, serviceAccount string) *rest.Config {
	request := &authenticationv1.TokenRequest{
		Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(24 * 60 * 60))},
	}
	subject := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: serviceAccount}}
	if err := c.SubResource("token").Create(context.Background(), subject, request); err != nil {
		panic(err)
	}
	config := rest.AnonymousClientConfig(c.Config)
	config.BearerToken = request.Status.Token
	return config
}

// WriteKubeconfig writes a client configuration that has a token to a kubeconfig file.
func WriteKubeconfig(config *rest.Config, file string) error {
	return clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{
			"test": {Server: config.Host, CertificateAuthorityData: config.CAData},
		},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"test": {Token: config.BearerToken}},
		Contexts:       map[string]*clientcmdapi.Context{"test": {Cluster: "test", AuthInfo: "test"}},
		CurrentContext: "test",
	}, file)
}

// NewNamespace creates a namespace with the named ServiceAccounts, waits for its default ServiceAccount, and returns
// its name.
func (c *Cluster) NewNamespace(t testing.TB, serviceAccounts ...string) string {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	Check(t, c.Create(t.Context(), namespace))
	for _, serviceAccount := range serviceAccounts {
		Check(
			t,
			c.Create(
				t.Context(),
				&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace.Name, Name: serviceAccount}},
			),
		)
	}
	Eventually(t, func() error {
		return c.Get(t.Context(), client.ObjectKey{Namespace: namespace.Name, Name: "default"}, &corev1.ServiceAccount{})
	})
	return namespace.Name
}

// KubeconfigForRole returns the kubeconfig of a new ServiceAccount that is bound to one ClusterRole in that namespace,
// and to nothing else.
func (c *Cluster) KubeconfigForRole(t testing.TB, namespace, role string) (kubeconfig string) {
	t.Helper()
	name := "user-" + role
	Must(c.Kubectl("", "create", "serviceaccount", name, "--namespace", namespace))
	Must(
		c.Kubectl(
			"", "create", "rolebinding", name, "--namespace", namespace, "--clusterrole", role, "--serviceaccount",
			namespace+":"+name,
		),
	)
	Eventually(t, func() error {
		_, err := c.Kubectl("", "auth", "can-i", "list", "sparkapplications.sparkoperator.k8s.io", "-n", namespace,
			"--as", "system:serviceaccount:"+namespace+":"+name)
		return err
	})
	kubeconfig = filepath.Join(t.TempDir(), "kubeconfig")
	Check(t, WriteKubeconfig(c.ConfigFor(namespace, name), kubeconfig))
	return kubeconfig
}
