package operator

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/cli/settings"
)

func allSettings() []settings.Setting {
	var all []settings.Setting
	for _, table := range SettingsTables() {
		all = append(all, table.Settings...)
	}
	return all
}

// The chart derives its roles from the tables, and the operator checks them against its parsed flags.
func TestFlagTurnsOnTheSameFeatureAsItsChartValue(t *testing.T) {
	for _, setting := range allSettings() {
		if setting.Feature == "" {
			continue
		}
		for _, isOn := range []bool{false, true} {
			arg := "--" + setting.Flag + "=" + strconv.FormatBool(isOn)
			config, err := ParseArguments([]string{arg})
			if err != nil {
				t.Fatal(err)
			}
			if slices.Contains(config.Install.Features, setting.Feature) != isOn {
				t.Errorf("%s gives the features %v", arg, config.Install.Features)
			}
		}
	}
}

func TestFlagHasTheSameDefaultAsItsChartValue(t *testing.T) {
	flags := ControllerCommand().Flags()
	for _, setting := range allSettings() {
		flag := flags.Lookup(setting.Flag)
		// A flag that is bound to a function does not know its default.
		if flag == nil || setting.Value == "" || flag.Value.Type() == "func" {
			continue
		}
		if chartDefault := strings.NewReplacer(`"`, "", " ", "").Replace(setting.Default); chartDefault != flag.DefValue {
			t.Errorf("--%s defaults to %s, and %s to %s", flag.Name, flag.DefValue, setting.Value, setting.Default)
		}
	}
}
