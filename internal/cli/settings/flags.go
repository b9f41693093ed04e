package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/component-base/featuregate"

	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/operatorconfig"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/status/timers"
)

// Flags holds the values of the flags in JobSettings. Call Resolve after parsing, before reading the settings.
type Flags struct {
	*kinds.Settings
	// Notes has one sentence for each flag that has no effect as it was given.
	Notes []string

	gates             featuregate.MutableFeatureGate
	timeToLiveSeconds int
	sparkDefaultsFile string
}

func newFlags() *Flags {
	return &Flags{Settings: kinds.DefaultSettings(), gates: newFeatureGates()}
}

// AddFlags adds the flags in JobSettings to a flag set.
func AddFlags(flags *pflag.FlagSet) *Flags {
	f := newFlags()
	Register(flags, f.table())
	return f
}

// Resolve validates the flags that depend on each other, and completes the settings from them.
func (f *Flags) Resolve() error {
	if f.timeToLiveSeconds < 0 {
		return fmt.Errorf("--default-time-to-live-seconds: %d is below 0; give a number of seconds, or 0 for none",
			f.timeToLiveSeconds)
	}
	if f.MaxActiveRuns < 0 {
		return fmt.Errorf("--max-active-runs-per-schedule: %d is below 0; give a number of runs, or 0 for no limit",
			f.MaxActiveRuns)
	}
	if err := f.checkDefaultBatchScheduler(); err != nil {
		return err
	}

	f.resolveTimeToLive()
	f.PartialRestart = f.gates.Enabled(GatePartialRestart)
	if f.gates.Enabled(GateRestSubmitter) {
		f.RemoteSubmit = &kinds.RemoteSubmit{
			Master:       "https://kubernetes.default.svc",
			LoadDefaults: f.gates.Enabled(GateLoadSparkDefaults),
		}
	}

	if f.gates.Enabled(GateLoadSparkDefaults) {
		return f.readSparkDefaults()
	}
	if f.sparkDefaultsFile != "" {
		f.Notes = append(f.Notes, "--spark-defaults-file counts only with the gate "+GateLoadSparkDefaults)
	}
	return nil
}

// SkipSparkDefaults turns the gate LoadSparkDefaults off, so that Resolve reads no file.
func (f *Flags) SkipSparkDefaults() error {
	return f.gates.SetFromMap(map[string]bool{GateLoadSparkDefaults: false})
}

func (f *Flags) checkDefaultBatchScheduler() error {
	switch {
	case f.Batch.Default == "":
	case !f.Batch.Enabled:
		f.Notes = append(f.Notes, "--default-batch-scheduler counts only with --enable-batch-scheduler")
	case kubeflow.GangScheduler(&f.Batch, f.Batch.Default) == "":
		return fmt.Errorf("--default-batch-scheduler: %q is not known to schedule gangs; "+
			"write volcano, yunikorn or one of --kube-scheduler-names", f.Batch.Default)
	}
	return nil
}

func (f *Flags) resolveTimeToLive() {
	if f.timeToLiveSeconds == 0 {
		return
	}
	if !f.gates.Enabled(GateDefaultTimeToLive) {
		f.Notes = append(f.Notes, "--default-time-to-live-seconds counts only with the gate "+GateDefaultTimeToLive)
		return
	}
	f.TimeToLive = new(timers.Seconds(int64(f.timeToLiveSeconds)))
}

// readSparkDefaults loads spark-defaults.conf. A missing file is an error only if a flag has named it.
func (f *Flags) readSparkDefaults() error {
	const errorFormat = "--spark-defaults-file: %w; give a file with a key and a value on each line"

	file := f.sparkDefaultsFile
	if file == "" {
		file = filepath.Join(sparkConfDir(), sparkconf.DefaultsFile)
	}
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) && f.sparkDefaultsFile == "" {
		f.Notes = append(f.Notes, "the gate "+GateLoadSparkDefaults+" finds no file at "+file)
		return nil
	}
	if err != nil {
		return fmt.Errorf(errorFormat, err)
	}

	defaults, err := sparkconf.ParseProperties(string(text), "--spark-defaults-file")
	if err != nil {
		return fmt.Errorf(errorFormat, err)
	}
	f.SparkDefaults = map[string]string{}
	for key, property := range defaults {
		f.SparkDefaults[key] = property.Value
	}
	return nil
}

// sparkConfDir returns the directory in which Spark looks for spark-defaults.conf.
func sparkConfDir() string {
	if dir := os.Getenv("SPARK_CONF_DIR"); dir != "" {
		return dir
	}
	if home := os.Getenv("SPARK_HOME"); home != "" {
		return filepath.Join(home, "conf")
	}
	return "/opt/spark/conf"
}

func (f *Flags) setFlinkDefault(text string) error {
	key, value, isPair := strings.Cut(text, "=")
	if !isPair {
		return errors.New("write it like kubernetes.operator.job.restart.failed=true")
	}
	f.FlinkDefaults[key] = value

	findings := operatorconfig.CheckDefaults(f.Settings)
	if summary := findings.Summary(finding.Error); summary != "" {
		return errors.New(summary)
	}
	return nil
}

func (f *Flags) setFlinkLogFile(text string) error {
	name, content, _ := strings.Cut(text, "=")
	if !slices.Contains(flinkconfig.LoggingFiles(), name) || strings.TrimSpace(content) == "" {
		return fmt.Errorf("write %s, then = and the text of the file", strings.Join(flinkconfig.LoggingFiles(), " or "))
	}
	if f.FlinkLogFiles == nil {
		f.FlinkLogFiles = map[string]string{}
	}
	f.FlinkLogFiles[name] = content
	return nil
}

func (f *Flags) setSidecarGrace(text string) error {
	grace, err := time.ParseDuration(text)
	if err != nil || grace < 0 {
		return errors.New("write a duration such as 120s")
	}
	f.SidecarGrace = &grace
	return nil
}

func (f *Flags) setIngressURLFormat(format string) error {
	f.Ingress.URLFormat = format
	if format == "" {
		return nil
	}
	sampleJob := &resources.Job{Name: "job", Namespace: "namespace"}
	if _, err := kubeflow.IngressURL(format, sampleJob); err != nil {
		return fmt.Errorf("%w; %s", err, kubeflow.IngressURLRemedy)
	}
	return nil
}

var runNameUnits = map[string]time.Duration{
	"nanos":   time.Nanosecond,
	"micros":  time.Microsecond,
	"millis":  time.Millisecond,
	"seconds": time.Second,
	"minutes": time.Minute,
}

func (f *Flags) setRunNameUnit(text string) error {
	unit, isKnown := runNameUnits[text]
	if !isKnown {
		return errors.New("write nanos, micros, millis, seconds or minutes")
	}
	f.RunNameUnit = unit
	return nil
}
