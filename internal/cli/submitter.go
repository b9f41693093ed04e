package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/certwatcher"

	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/serving"
	"stoker.dev/stoker/internal/spark"
	"stoker.dev/stoker/internal/submitter"
)

type submitterFlags struct {
	server                  serverFlags
	handler                 submitter.Server
	tls                     tlsFlags
	address, version        string
	certificate, key, roots string
	isOpen                  bool
}

func submitterCommand() *cobra.Command {
	f := &submitterFlags{}
	command := &cobra.Command{
		Use:   "start",
		Short: "Create Spark drivers on request, in place of spark-submit",
		Long: "Create Spark drivers on request, in place of spark-submit, at " + submitter.Route + ".\n" +
			"It speaks the protocol of the gate RestSubmitter, to Stoker and to the Kubeflow Spark Operator alike.",
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return f.run() },
	}
	f.add(command.Flags())
	return command
}

func (f *submitterFlags) add(flags *pflag.FlagSet) {
	handler := &f.handler
	handler.Accounts = access.DefaultAccounts()
	f.server.add(flags)
	f.tls.add(flags, "")
	addNamedAccountFlags(flags, &handler.Accounts)
	flags.StringVar(&f.address, "bind-address", ":8080", "where to take submissions")
	flags.StringSliceVar(&handler.Namespaces, "namespaces", nil, "the namespaces in which drivers may be created; required")
	flags.StringVar(&f.certificate, "tls-cert-file", "", "the submitter's certificate, which is read again when it changes")
	flags.StringVar(&f.key, "tls-key-file", "", "its key")
	flags.StringVar(&f.roots, "tls-client-ca-file", "", "the authorities whose clients may submit; it should sign for no one else")
	flags.BoolVar(&f.isOpen, "allow-unauthenticated", false, "ask for no client certificate, so that whoever reaches the port can run any pod in those namespaces")
	flags.Int64Var(&handler.MostBytes, "max-request-bytes", 2<<20, "the size of the largest request")
	flags.Int64Var(&handler.MostAtOnce, "max-concurrent-requests", 64, "the number of requests beyond which a client is told to try again")
	flags.StringVar(&f.version, "spark-version", "3.5", "the Spark to build drivers for, if a request does not say; those for 3.5 work on later ones too")
}

func (f *submitterFlags) resolve() (err error) {
	handler := &f.handler
	if handler.Namespaces, err = namespaceList("--namespaces", handler.Namespaces); err != nil {
		return err
	}
	if handler.Version, err = spark.ParseVersion(f.version); err != nil {
		return fmt.Errorf("--spark-version: %w; write it like 3.5.5", err)
	}
	switch {
	case len(handler.Namespaces) == 0:
		return errors.New("--namespaces: the submitter creates pods on request, so it serves only those that are named; list them")
	case handler.MostBytes < 1 || handler.MostAtOnce < 1:
		return errors.New("--max-request-bytes and --max-concurrent-requests: that would let nothing through; give at least 1")
	case !f.isOpen && (f.certificate == "" || f.key == "" || f.roots == ""):
		return errors.New("the submitter creates pods on request, so it demands client certificates; " +
			"give --tls-cert-file, --tls-key-file and --tls-client-ca-file, or else --allow-unauthenticated")
	case f.isOpen && f.roots != "":
		return errors.New("--allow-unauthenticated would leave --tls-client-ca-file unused; remove one of them")
	}
	return nil
}

func (f *submitterFlags) run() (err error) {
	if err := f.resolve(); err != nil {
		return err
	}
	ctx, logger := f.server.start()
	if f.handler.API, _, err = f.server.client(); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	secure, err := f.secure(ctx, group)
	if err != nil {
		return err
	}
	f.handler.Log = logger
	logger.Info("Starting", "address", f.address, "namespaces", f.handler.Namespaces, "demandsClientCertificates", !f.isOpen)
	group.Go(func() error { return serving.Serve(ctx, f.address, &f.handler, secure) })
	group.Go(func() error { return serving.Probes(ctx, f.server.probeAddress, func() error { return nil }) })
	return group.Wait()
}

// secure returns nil for plain HTTP.
func (f *submitterFlags) secure(ctx context.Context, group *errgroup.Group) (*tls.Config, error) {
	if f.certificate == "" && f.key == "" {
		return nil, nil
	}
	watcher, err := certwatcher.New(f.certificate, f.key)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert-file and --tls-key-file: %w", err)
	}
	// The authorities are read for each connection, so that one can be replaced without a restart.
	current := func(*tls.ClientHelloInfo) (config *tls.Config, err error) {
		config = &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: watcher.GetCertificate, SessionTicketsDisabled: true}
		if f.tls.apply(config); !f.isOpen {
			config.ClientAuth = tls.RequireAndVerifyClientCert
			config.ClientCAs, err = readAuthorities("--tls-client-ca-file", f.roots)
		}
		return config, err
	}
	if _, err := current(nil); err != nil {
		return nil, err
	}
	group.Go(func() error { return watcher.Start(ctx) })
	return &tls.Config{MinVersion: tls.VersionTLS12, GetConfigForClient: current}, nil
}
