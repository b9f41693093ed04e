package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/dialect/kubeflow"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

// settingsFlags are the flags that a verdict on a job depends on. The operator, the webhook and render share them.
// They carry upstream's names wherever upstream has the same flag.
type settingsFlags struct {
	*dialect.Settings
	gates        featureGates
	timeToLive   int64
	defaultsFile string
	// notes tell of flags that have no effect as they are given.
	notes []string
}

func addSettingsFlags(flags *pflag.FlagSet) *settingsFlags {
	s := &settingsFlags{Settings: dialect.DefaultSettings(), gates: featureGates{}}
	s.addAccountFlags(flags)
	s.addKubeflowFlags(flags)
	s.addIngressFlags(flags)
	flags.BoolVar(&s.Kueue, "enable-kueue", false, "have Kueue admit each of Apache's jobs that has the label of a queue")
	flags.StringVar(&s.StackableVersion, "stackable-version", s.StackableVersion, "the release whose image one of Stackable's kinds gets if it names none")
	flags.BoolVar(&s.SecretsByLabel, "find-secrets-by-label", false,
		"find the Secret of a Stackable secretClass by its label, which takes listing Secrets; if false, it is the one of that name")
	flags.BoolVar(&s.FlinkTLS, "flink-rest-tls", false, "serve Flink clusters whose REST API has TLS, which takes reading their Secrets")
	flags.Func("flink-default", "a `KEY=VALUE` under every Flink resource's flinkConfiguration; may be repeated", func(text string) error {
		key, value, isPair := strings.Cut(text, "=")
		if !isPair {
			return errors.New("write it like kubernetes.operator.job.restart.failed=true")
		}
		s.FlinkDefaults[key] = value
		findings := flink.CheckDefaults(s.Settings)
		if refused := findings.Summary(finding.Error); refused != "" {
			return errors.New(refused)
		}
		return nil
	})
	addRetentionFlag(flags, &s.Cleanup.AfterSucceeded, "cleanup-after-succeeded", "spec.cleanup.afterSucceeded for a job that has none")
	addRetentionFlag(flags, &s.Cleanup.AfterFailed, "cleanup-after-failed", "spec.cleanup.afterFailed for a job that has none")
	addRetentionFlag(flags, &s.MostRetention, "cleanup-at-latest", "the longest that any finished job's objects are kept")
	return s
}

func addNamedAccountFlags(flags *pflag.FlagSet, accounts *access.Accounts) {
	flags.StringSliceVar(&accounts.Allowed, "allowed-job-accounts", accounts.Allowed,
		"the accounts that a job may name, as NAME or NAMESPACE/NAME; * stands for anything")
	flags.StringSliceVar(&accounts.Reserved, "reserved-accounts", nil, "Stoker's own accounts, which no job may name, as NAMESPACE/NAME")
}

func (s *settingsFlags) addAccountFlags(flags *pflag.FlagSet) {
	accounts := &s.Accounts
	addNamedAccountFlags(flags, accounts)
	flags.BoolVar(&accounts.Generate, "generate-job-accounts", accounts.Generate,
		"give a job that names no service account its own; if false, it runs under its namespace's default one")
	flags.StringVar(&accounts.Default, "default-service-account", "", "the account of a Spark job that names none, in place of one of its own")
	flags.StringVar(&accounts.RolePrefix, "job-role-prefix", accounts.RolePrefix, "what the names of the generated accounts' roles start with")
	flags.StringSliceVar(&accounts.Annotations, "allowed-account-annotations", accounts.Annotations,
		"what a job may put on its generated account, as KEY or KEY=VALUE; * stands for anything, and {namespace} for the job's")
}

func (s *settingsFlags) addKubeflowFlags(flags *pflag.FlagSet) {
	flags.Var(s.gates, "feature-gates", "NAME=true or NAME=false with commas between them, for "+strings.Join(gateNames, ", ")+"; all are off by default")
	flags.BoolVar(&s.DisruptionBudgets, "enable-driver-pdb", s.DisruptionBudgets, "let a job ask for a disruption budget for its driver")
	flags.Int64Var(&s.timeToLive, "default-time-to-live-seconds", 0, "timeToLiveSeconds for a job that has none, under the gate DefaultTimeToLive")
	flags.StringVar(&s.defaultsFile, "spark-defaults-file", "",
		"the properties under every job's sparkConf, under the gate LoadSparkDefaults; by default spark-defaults.conf where Spark would look for it")
	flags.BoolVar(&s.Batch.Enabled, "enable-batch-scheduler", false, "start a job that names a batch scheduler as a gang")
	flags.StringSliceVar(&s.Batch.Coscheduling, "kube-scheduler-names", s.Batch.Coscheduling, "the schedulers that have the coscheduling plugin")
	flags.StringVar(&s.Batch.Default, "default-batch-scheduler", "", "the batch scheduler of a job that names no scheduler")
	flags.IntVar(&s.MostActiveRuns, "max-active-runs-per-schedule", 0, "the most runs that a schedule may have active at once; 0 for any number")
	flags.Func("scheduled-spark-application-timestamp-precision",
		"the `unit` of the time in a run's name: nanos (the default), micros, millis, seconds or minutes", func(text string) error {
			units := map[string]time.Duration{
				"nanos": time.Nanosecond, "micros": time.Microsecond, "millis": time.Millisecond, "seconds": time.Second, "minutes": time.Minute,
			}
			if s.RunNameUnit = units[text]; s.RunNameUnit == 0 {
				return errors.New("write nanos, micros, millis, seconds or minutes")
			}
			return nil
		})
}

func (s *settingsFlags) addIngressFlags(flags *pflag.FlagSet) {
	ingress := &s.Ingress
	flags.StringVar(&ingress.ClassName, "ingress-class-name", "", "the class of the Ingresses of Spark jobs")
	flags.Func("ingress-url-format", "gives each UI an Ingress at this `URL`, such as {{$appName}}.spark.example.com", func(text string) error {
		if ingress.URLFormat = text; text == "" {
			return nil
		}
		if _, err := kubeflow.IngressURL(text, &spark.Job{Name: "job", Namespace: "namespace"}); err != nil {
			return fmt.Errorf("%w; %s", err, kubeflow.IngressForms)
		}
		return nil
	})
	addJSONFlag(flags, &ingress.TLS, "ingress-tls", "the certificates of an Ingress whose job names none", `[{"hosts": ["*.example.com"], "secretName": "tls"}]`)
	addJSONFlag(flags, &ingress.Annotations, "ingress-annotations", "the annotations of an Ingress whose job gives none", `{"example.com/key": "value"}`)
}

func addJSONFlag[T any](flags *pflag.FlagSet, target *T, name, usage, example string) {
	flags.Func(name, usage+", in `JSON`", func(text string) error {
		if yaml.UnmarshalStrict([]byte(text), target) != nil {
			return errors.New("write it like " + example)
		}
		return nil
	})
}

// addRetentionFlag takes an empty value for none, so that a chart can always pass the flag.
func addRetentionFlag(flags *pflag.FlagSet, target **time.Duration, name, usage string) {
	flags.Func(name, usage+": a `duration` such as 10m or 15d2h, or never", func(text string) error {
		if *target = nil; text == "" {
			return nil
		}
		keep, err := lifecycle.ParseRetention(text)
		if err != nil {
			return errors.New(lifecycle.RetentionForms)
		}
		*target = &keep
		return nil
	})
}

// resolve completes the settings with what takes more than one flag.
func (s *settingsFlags) resolve() error {
	switch batch := &s.Batch; {
	case s.timeToLive < 0:
		return fmt.Errorf("--default-time-to-live-seconds: %d is below 0; give a number of seconds, or 0 for none", s.timeToLive)
	case s.MostActiveRuns < 0:
		return fmt.Errorf("--max-active-runs-per-schedule: %d is below 0; give a number of runs, or 0 for any", s.MostActiveRuns)
	case batch.Default != "" && !batch.Enabled:
		s.notes = append(s.notes, "--default-batch-scheduler counts only with --enable-batch-scheduler")
	case batch.Default != "" && kubeflow.GangScheduler(batch, batch.Default) == "":
		return fmt.Errorf("--default-batch-scheduler: %q is not known to have gangs; write volcano, yunikorn or one of --kube-scheduler-names", batch.Default)
	}
	if s.timeToLive > 0 && s.gates[gateTimeToLive] {
		s.TimeToLive = new(dialect.Seconds(s.timeToLive))
	} else if s.timeToLive > 0 {
		s.notes = append(s.notes, "--default-time-to-live-seconds counts only with the gate "+gateTimeToLive)
	}
	if s.PartialRestart = s.gates[gatePartialRestart]; s.gates[gateSubmitter] {
		s.Delegation = &spark.Delegation{Master: "https://kubernetes.default.svc", LoadDefaults: s.gates[gateDefaults]}
	}
	if s.gates[gateDefaults] {
		return s.readDefaults()
	}
	if s.defaultsFile != "" {
		s.notes = append(s.notes, "--spark-defaults-file counts only with the gate "+gateDefaults)
	}
	return nil
}

func (s *settingsFlags) readDefaults() error {
	usual := filepath.Join(cmp.Or(os.Getenv("SPARK_CONF_DIR"), filepath.Join(cmp.Or(os.Getenv("SPARK_HOME"), "/opt/spark"), "conf")), spark.DefaultsFile)
	text, err := os.ReadFile(cmp.Or(s.defaultsFile, usual))
	if errors.Is(err, fs.ErrNotExist) && s.defaultsFile == "" {
		s.notes = append(s.notes, "the gate "+gateDefaults+" finds no file at "+usual)
		return nil
	}
	if err == nil {
		s.SparkDefaults, err = spark.ReadDefaults(string(text), "--spark-defaults-file")
	}
	if err != nil {
		return fmt.Errorf("--spark-defaults-file: %w; give a file with a key and a value on each line", err)
	}
	return nil
}

// The feature gates.
const (
	gatePartialRestart = "PartialRestart"
	gateDefaults       = "LoadSparkDefaults"
	gateTimeToLive     = "DefaultTimeToLive"
	gateSubmitter      = "RestSubmitter"
)

var gateNames = []string{gatePartialRestart, gateDefaults, gateTimeToLive, gateSubmitter}

// featureGates is the value of that flag. It holds those that were named.
type featureGates map[string]bool

func (featureGates) Type() string { return "gates" }

func (g featureGates) String() string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(g)) {
		pairs = append(pairs, fmt.Sprint(name, "=", g[name]))
	}
	return strings.Join(pairs, ",")
}

func (g featureGates) Set(text string) error {
	for pair := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
		name, value, _ := strings.Cut(pair, "=")
		on, err := strconv.ParseBool(strings.TrimSpace(value))
		switch name = strings.TrimSpace(name); {
		case err != nil:
			return fmt.Errorf("write %s=true or %[1]s=false", name)
		case slices.Contains(gateNames, name):
			g[name] = on
		// Kubernetes' own programs take these two, and all four gates are alpha.
		case name == "AllAlpha":
			for _, name := range gateNames {
				if _, isNamed := g[name]; !isNamed {
					g[name] = on
				}
			}
		case name != "AllBeta":
			return fmt.Errorf("there is no gate named %q; choose from %s", name, strings.Join(gateNames, ", "))
		}
	}
	return nil
}
