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

// certificateFlags are the webhook's flags that its permissions depend on.
type certificateFlags struct {
	fromFiles             bool
	secret, configuration string
}

func (c *certificateFlags) add(flags *pflag.FlagSet) {
	flags.BoolVar(&c.fromFiles, "enable-cert-manager", false, "read the webhook's certificate from files that someone else renews")
	flags.StringVar(&c.secret, "webhook-secret-name", "stoker-webhook", "the Secret in which the webhook keeps a certificate of its own")
	flags.StringVar(&c.configuration, "validating-webhook-name", "stoker-webhook", "the ValidatingWebhookConfiguration that is to trust it")
}

// webhookFlags carries upstream's names wherever upstream has the same flag.
type webhookFlags struct {
	certificate                                certificateFlags
	server                                     serverFlags
	host, folder, certificateFile, keyFile     string
	service, serviceNamespace, secretNamespace string
	port                                       int
}

func webhookCommand() *cobra.Command {
	command := &cobra.Command{Use: "start", Short: "Run the webhook, which refuses a job that cannot work and warns of what has no effect", Args: cobra.NoArgs}
	f, flags := &webhookFlags{}, command.Flags()
	names, settings := addAPIsFlag(flags), addSettingsFlags(flags)
	f.server.add(flags)
	f.certificate.add(flags)
	flags.StringVar(&f.host, "webhook-host", "", "the address to listen on; by default all")
	flags.IntVar(&f.port, "webhook-port", 9443, "the port to listen on")
	flags.StringVar(&f.folder, "webhook-cert-dir", "/etc/k8s-webhook-server/serving-certs", "the folder of the files, under --enable-cert-manager")
	flags.StringVar(&f.certificateFile, "webhook-cert-name", "tls.crt", "the certificate's file in it")
	flags.StringVar(&f.keyFile, "webhook-key-name", "tls.key", "the key's file in it")
	flags.StringVar(&f.service, "webhook-svc-name", "stoker-webhook", "the Service at which the API server reaches the webhook")
	flags.StringVar(&f.serviceNamespace, "webhook-svc-namespace", "", "its namespace; by default the webhook's own")
	flags.StringVar(&f.secretNamespace, "webhook-secret-namespace", "", "the namespace of the Secret; by default the webhook's own")

	command.RunE = func(*cobra.Command, []string) (err error) {
		options := webhook.Options{Settings: settings, Address: net.JoinHostPort(f.host, strconv.Itoa(f.port)), ProbeAddress: f.server.probeAddress}
		if options.Kinds, err = apis.Select(*names); err != nil {
			return err
		}
		ctx, logger := f.server.start()
		if options.Certificates, err = f.certificates(); err != nil {
			return err
		}
		logger.Info("Starting", "apis", *names, "address", options.Address)
		return webhook.Run(ctx, options)
	}
	return command
}

func (f *webhookFlags) certificates() (webhook.Certificates, error) {
	if f.certificate.fromFiles {
		return certwatcher.New(filepath.Join(f.folder, f.certificateFile), filepath.Join(f.folder, f.keyFile))
	}
	api, home, err := f.server.client()
	return &webhook.Renewer{
		API: api, Clock: clock.RealClock{}, Interval: time.Minute, Configuration: f.certificate.configuration,
		Secret: client.ObjectKey{Namespace: cmp.Or(f.secretNamespace, home), Name: f.certificate.secret},
		Host:   f.service + "." + cmp.Or(f.serviceNamespace, home) + ".svc",
	}, err
}
