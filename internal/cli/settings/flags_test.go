package settings

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"

	"stoker.dev/stoker/internal/kinds"
)

func parse(args string) (*Flags, error) {
	flagSet := pflag.NewFlagSet("", pflag.ContinueOnError)
	flagSet.SetOutput(io.Discard)
	flags := AddFlags(flagSet)
	if err := flagSet.Parse(strings.Fields(args)); err != nil {
		return nil, err
	}
	return flags, flags.Resolve()
}

func TestFlagsChangeOnlyTheirOwnSettings(t *testing.T) {
	t.Setenv("SPARK_CONF_DIR", t.TempDir())
	unchanged := func(*kinds.Settings) {}
	partialRestart := func(s *kinds.Settings) { s.PartialRestart = true }

	for args, change := range map[string]func(*kinds.Settings){
		"":                                      unchanged,
		"--feature-gates= --cleanup-at-latest=": unchanged,
		"--feature-gates=AllBeta=true":          unchanged,
		"--default-time-to-live-seconds=60":     unchanged,

		"--feature-gates=PartialRestart=1,":                                       partialRestart,
		"--feature-gates=PartialRestart=true --feature-gates=RestSubmitter=false": partialRestart,
		"--feature-gates=RestSubmitter=false,AllAlpha=true":                       partialRestart,
		"--feature-gates=AllAlpha=true --feature-gates=RestSubmitter=false":       partialRestart,

		"--feature-gates=DefaultTimeToLive=true --default-time-to-live-seconds=60": func(s *kinds.Settings) {
			s.TimeToLive = new(time.Minute)
		},
		"--cleanup-after-failed=1d":  func(s *kinds.Settings) { s.Cleanup.AfterFailed = new(24 * time.Hour) },
		"--sidecar-grace-period=0s":  func(s *kinds.Settings) { s.SidecarGrace = new(time.Duration(0)) },
		"--allowed-job-accounts=a,b": func(s *kinds.Settings) { s.ServiceAccounts.Allowed = []string{"a", "b"} },
	} {
		flags, err := parse(args)
		if err != nil {
			t.Fatalf("%s: %v", args, err)
		}
		want := kinds.DefaultSettings()
		change(want)
		if diff := cmp.Diff(want, flags.Settings); diff != "" {
			t.Errorf("%s (-want +got):\n%s", args, diff)
		}
	}
}

func TestErrorForABadFlagGivesTheRemedy(t *testing.T) {
	for args, want := range map[string]string{
		"--feature-gates=Partial=true":   "unrecognized feature gate: Partial; write NAME=true",
		"--feature-gates=PartialRestart": "missing bool value for PartialRestart; write NAME=true",
		"--flink-default=a":              "write it like kubernetes.operator.",
		"--flink-log-file=other=text":    "write log4j-console.properties",
		"--sidecar-grace-period=-1s":     "write a duration",
		"--ingress-tls=[":                "write it like [",

		"--max-active-runs-per-schedule=-1":                         "or 0 for no limit",
		"--enable-batch-scheduler --default-batch-scheduler=packer": "write volcano",
	} {
		if _, err := parse(args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got the error %v, want one with %q", args, err, want)
		}
	}
}
