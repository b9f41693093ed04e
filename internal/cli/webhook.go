package cli

import (
	"cmp"
	"net"
	"path/filepath"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/certwatcher"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/apis"
	"stoker.dev/stoker/internal/webhook"
)

// webhookAccessFlags are the webhook's flags that its permissions depend on.
type webhookAccessFlags struct {
	fromFiles, quotas     bool
	secret, configuration string
}

func (c *webhookAccessFlags) add(flags *pflag.FlagSet) {
	flags.BoolVar(&c.fromFiles, "enable-cert-manager", false, "read the webhook's certificate from files that someone else renews")
	flags.BoolVar(&c.quotas, "enable-resource-quota-enforcement", false, "refuse a Spark job whose first pods do not all fit its namespace's quotas")
	flags.StringVar(&c.secret, "webhook-secret-name", "stoker-webhook", "the Secret in which the webhook keeps a certificate of its own")
	flags.StringVar(&c.configuration, "validating-webhook-name", "stoker-webhook", "the ValidatingWebhookConfiguration that is to trust it")
}

// webhookFlags carries upstream's names wherever upstream has the same flag.
type webhookFlags struct {
	access                                     webhookAccessFlags
	apis                                       *[]string
	settings                                   *settingsFlags
	metrics                                    metricsFlags
	tls                                        tlsFlags
	server                                     serverFlags
	host, folder, certificateFile, keyFile     string
	service, serviceNamespace, secretNamespace string
	port                                       int
}

func webhookCommand() *cobra.Command {
	command := &cobra.Command{Use: "start", Short: "Run the webhook, which refuses a job that cannot work and warns of what has no effect", Args: cobra.NoArgs}
	f, flags := &webhookFlags{}, command.Flags()
	f.apis, f.settings = addAPIsFlag(flags), addSettingsFlags(flags)
	f.metrics.add(flags, "0")
	f.tls.add(flags, "webhook-")
	addKubeflowWebhookFlags(flags)
	f.server.add(flags)
	f.access.add(flags)
	flags.StringVar(&f.host, "webhook-host", "", "the address to listen on; by default all")
	flags.IntVar(&f.port, "webhook-port", 9443, "the port to listen on")
	flags.StringVar(&f.folder, "webhook-cert-dir", "/etc/k8s-webhook-server/serving-certs", "the folder of the files, under --enable-cert-manager")
	flags.StringVar(&f.certificateFile, "webhook-cert-name", "tls.crt", "the certificate's file in it")
	flags.StringVar(&f.keyFile, "webhook-key-name", "tls.key", "the key's file in it")
	flags.StringVar(&f.service, "webhook-svc-name", "stoker-webhook", "the Service at which the API server reaches the webhook")
	flags.StringVar(&f.serviceNamespace, "webhook-svc-namespace", "", "its namespace; by default the webhook's own")
	flags.StringVar(&f.secretNamespace, "webhook-secret-namespace", "", "the namespace of the Secret; by default the webhook's own")

	command.RunE = func(*cobra.Command, []string) error { return f.run(flags) }
	return command
}

func addKubeflowWebhookFlags(flags *pflag.FlagSet) {
	const allServe, noSeries = "every replica of the webhook serves", "only the operator has the series of jobs"
	addInertFlags(flags, "the webhook's configuration says which namespaces it is asked about", "namespaces", "namespace-selector", "label-selector-filter")
	addInertFlags(flags, "the webhook has no controllers and no caches", "controller-threads", "cache-sync-timeout")
	addInertFlags(flags, "nothing is mutated, and that configuration must be deleted or it blocks every Spark pod", "mutating-webhook-name")
	addInertSwitch(flags, allServe, "leader-election")
	addInertFlags(flags, allServe, "leader-election-lock-name", "leader-election-lock-namespace",
		"leader-election-lease-duration", "leader-election-renew-deadline", "leader-election-retry-period")
	addInertSwitch(flags, noSeries, "enable-metrics")
	addInertFlags(flags, noSeries, "metrics-prefix", "metrics-labels")
}

func (f *webhookFlags) run(flags *pflag.FlagSet) (err error) {
	options := webhook.Options{
		Settings: f.settings.Settings, Address: net.JoinHostPort(f.host, strconv.Itoa(f.port)), ProbeAddress: f.server.probeAddress, Secure: f.tls.apply,
	}
	var errs [2]error
	options.Kinds, errs[0] = apis.Select(*f.apis)
	options.Metrics, errs[1] = f.metrics.server()
	if err := cmp.Or(errs[0], errs[1], f.settings.resolve()); err != nil {
		return err
	}
	ctx, logger := f.server.start()
	if options.Certificates, err = f.certificates(); err != nil {
		return err
	}
	if f.access.quotas {
		if options.Quotas, _, err = f.server.client(); err != nil {
			return err
		}
	}
	logger.Info("Starting", "apis", *f.apis, "address", options.Address)
	logInert(logger, flags, f.settings.notes)
	return webhook.Run(ctx, options)
}

func (f *webhookFlags) certificates() (webhook.Certificates, error) {
	if f.access.fromFiles {
		return certwatcher.New(filepath.Join(f.folder, f.certificateFile), filepath.Join(f.folder, f.keyFile))
	}
	api, home, err := f.server.client()
	return &webhook.Renewer{
		API: api, Clock: clock.RealClock{}, Interval: time.Minute, Configuration: f.access.configuration,
		Secret: client.ObjectKey{Namespace: cmp.Or(f.secretNamespace, home), Name: f.access.secret},
		Host:   f.service + "." + cmp.Or(f.serviceNamespace, home) + ".svc",
	}, err
}
