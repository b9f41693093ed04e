package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/cli/apply"
	"stoker.dev/stoker/internal/cli/lint"
	"stoker.dev/stoker/internal/cli/preview"
	"stoker.dev/stoker/internal/cli/submit"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/jobview"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// submitOptions is one run of `stoker submit`.
type submitOptions struct {
	follower
	job    submit.Options
	dryRun bool

	// converted is set before the command connects to the cluster.
	converted *submit.Result
}

func submitCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "submit [FLAGS] FILE [ARGUMENT...]",
		Short: "Run a script, a jar or an SQL file, with the command line of spark-submit",
		Long: "Run a script, a jar or an SQL file, and exit with the job's result. The command takes the flags of " +
			"spark-submit, and creates a SparkApplication. With --flink it runs a Flink SQL script as a FlinkDeployment.\n\n" +
			"Everything after FILE goes to the application. Local files of up to 1 MiB in all travel with the job, and are " +
			"deleted with it.\n\n" +
			"Submitting the same name again replaces a Spark job that has ended, and upgrades a Flink job.",
		Example: "  stoker submit --image apache/spark:4.1.2 etl.py\n" +
			"  stoker submit --image apache/spark:4.1.2 --py-files rules.py --files rates.csv etl.py --day 2026-03-01\n" +
			"  stoker submit --image apache/spark:4.1.2 report.sql\n" +
			"  stoker submit --flink --volume state:/data --state-dir file:///data/orders orders.sql\n" +
			"  stoker submit --dry-run --image apache/spark:4.1.2 etl.py > etl.yaml",
		DisableFlagsInUseLine: true,
	}

	o := &submitOptions{}
	flags := command.Flags()
	flags.SortFlags = false
	flags.SetInterspersed(false)
	flags.BoolVar(&o.dryRun, "dry-run", false, "print the manifests and create nothing; this needs no cluster")
	o.job.AddFlags(flags)
	o.attachFollower(command, o.run)

	runOnCluster := command.RunE
	command.RunE = func(_ *cobra.Command, args []string) error {
		if err := o.convert(args); err != nil {
			return err
		}
		if o.dryRun {
			return o.printManifests()
		}
		return runOnCluster(command, args)
	}
	return command
}

// convert reads the command line and the local files, and fails if the job could not run.
func (o *submitOptions) convert(args []string) (err error) {
	if len(args) == 0 {
		return cmp.Or(o.job.CheckRefusedFlags(),
			errors.New("name the script, the jar or the SQL file to run; see stoker submit --help"))
	}
	mainFile, arguments := args[0], args[1:]
	if o.job.Flink {
		// An SQL script takes no arguments, so flags may follow it too.
		if err := o.command.Flags().Parse(arguments); err != nil {
			return err
		}
		arguments = o.command.Flags().Args()
	}
	for _, flag := range []string{"--dry-run", "--namespace", "-n", "--flink", "--image", "--conf"} {
		if slices.Contains(arguments, flag) {
			o.command.PrintErrf("note: %s comes after the main file, so it goes to the application and not to Stoker\n", flag)
		}
	}

	namespaceFlag := &o.kubectlFlags.overrides.Context.Namespace
	if o.converted, err = submit.Convert(&o.job, *namespaceFlag, mainFile, arguments); err != nil {
		return err
	}
	*namespaceFlag = o.converted.Namespace
	if !o.command.Flags().Changed("until-running") {
		o.untilRunning = !o.converted.EndsByItself
	}
	return o.validate()
}

// inputs decodes the converted manifests. The job is the last one.
func (o *submitOptions) inputs(namespace string) (inputs []preview.Input, err error) {
	for _, text := range o.converted.Documents {
		documents, err := manifest.Read(bytes.NewReader(text))
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, preview.Decode("", documents[0], namespace))
	}
	return inputs, nil
}

// validate makes the checks of `stoker lint`, and words each finding in terms of the flag that has caused it.
func (o *submitOptions) validate() error {
	inputs, err := o.inputs(metav1.NamespaceDefault)
	if err != nil {
		return err
	}
	// Only the cluster knows which features are installed, and whether there is a default image.
	settings := kinds.DefaultSettings()
	settings.Kueue, settings.Batch.Enabled = true, true
	settings.SparkDefaults = map[string]string{sparkconf.KeyImage: "default"}
	job := lint.Validate(settings, inputs, nil)[0]
	fromWebhook := job.Kind.Validate(settings, job.Object, nil)

	var problems []string
	for _, f := range slices.Concat(o.converted.Warnings, job.Findings) {
		isRepeatedByCluster := !o.dryRun && slices.Contains(fromWebhook, f)
		f.Field = o.converted.FlagOf(f.Field)
		if f.Severity == finding.Error {
			problems = append(problems, f.String())
		} else if !isRepeatedByCluster {
			o.command.PrintErrln("warning:", jobview.SanitizeLine(f.String()))
		}
	}
	if len(problems) > 0 {
		return errors.New(strings.Join(problems, ". "))
	}
	return nil
}

func (o *submitOptions) printManifests() error {
	for _, document := range o.converted.Documents {
		text, err := yaml.JSONToYAML(document)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(o.command.OutOrStdout(), "---\n%s", text); err != nil {
			return err
		}
	}
	return nil
}

func (o *submitOptions) run(ctx context.Context, _ []string) error {
	if !isSameAPIServer(o.converted.APIServer, o.cluster.Host()) {
		return fmt.Errorf("--master: that is not the kubeconfig's cluster, %s; "+
			"choose the cluster with --context, and leave --master out", o.cluster.Host())
	}
	inputs, err := o.inputs(o.namespace)
	if err != nil {
		return err
	}
	jobInput := &inputs[len(inputs)-1]
	// Of two simultaneous submissions, the second must fail and not edit the first one's job.
	jobInput.MustBeNew = !o.job.Flink

	existing, err := o.applier().GetExisting(ctx, jobInput)
	if err != nil {
		return err
	}
	if existing != nil {
		if err := o.checkMayReplace(existing); err != nil {
			return err
		}
	}
	if err := o.cluster.DryRunCreate(ctx, jobInput); err != nil {
		return err
	}

	job, beforeApply, err := o.applier().Apply(ctx, apply.Manifests{
		All: inputs, Job: jobInput, Existing: existing, Rerun: !o.job.Flink,
	})
	if apierrors.IsAlreadyExists(err) {
		return fmt.Errorf("%s has just been submitted by someone else; %s", jobInput.Object.Name, useAnotherName)
	}
	if err != nil {
		return err
	}
	return o.waitForResult(ctx, job, beforeApply)
}

const useAnotherName = "pass another --name, or --generate-name"

// checkMayReplace returns an error if the submission would destroy work or state of the job that has the same name.
func (o *submitOptions) checkMayReplace(existing *jobview.Job) error {
	_, wasSubmitted := existing.Object.Annotations[commonv1.AnnotationSubmitted]
	switch {
	case !wasSubmitted:
		return fmt.Errorf("the %s %s exists, and was not created by `stoker submit`; %s",
			existing.Kind, existing.Name, useAnotherName)
	case flinkkinds.IsGitOpsManaged(&existing.Object.ObjectMeta):
		return fmt.Errorf("Argo CD or Flux manages %s; change its manifest in Git, or %s", //nolint:staticcheck // A name.
			existing.Name, useAnotherName)
	case !o.job.Flink && !existing.HasEnded():
		return fmt.Errorf("%s has not ended: it is %s. To run beside it, %s. To stop it, run `kubectl delete %s -n %s`",
			existing.Name, existing.State, useAnotherName, existing.Ref(), existing.Namespace)
	case !o.job.Flink || o.command.Flags().Changed("upgrade-mode"):
		return nil
	}

	hasKeptState := existing.Flink.UpgradeMode != v1beta1.UpgradeStateless
	switch {
	case !o.converted.KeepsState && (hasKeptState || !existing.HasEnded()):
		return fmt.Errorf("--state-dir: this upgrade would restart %s with no state; pass the job's "+
			"--state-dir, or --upgrade-mode stateless to start again from nothing", existing.Name)
	case !hasKeptState && o.converted.KeepsState && !existing.HasEnded():
		return fmt.Errorf("--state-dir: the running %s has nowhere to write a savepoint; submit once with the new flags "+
			"and --upgrade-mode stateless, which starts from nothing, and after that without --upgrade-mode", existing.Name)
	}
	return nil
}

// isSameAPIServer reports whether the address from --master, which may be empty, names the server at the given URL.
func isSameAPIServer(master, host string) bool {
	normalize := func(address string) string {
		if !strings.Contains(address, "://") {
			address = "https://" + address
		}
		parsed, err := url.Parse(address)
		if err != nil {
			return address
		}
		return strings.ToLower(parsed.Hostname()) + ":" + cmp.Or(parsed.Port(), "443") + strings.TrimSuffix(parsed.Path, "/")
	}
	// The Service kubernetes.default stands for whichever cluster the command runs in.
	return master == "" || normalize(master) == normalize(host) ||
		strings.HasPrefix(normalize(master), "kubernetes.default")
}
