package generators

import (
	"fmt"
	"strings"

	"stoker.dev/stoker/internal/cli/settings"
)

// ChartArguments returns the chart's templates/_settings.tpl. It defines one template of container arguments for each
// table, and the template stoker.settingsFeatures, which prints the RBAC features of all settings as a YAML map.
func ChartArguments(tables []settings.Table) Files {
	var text strings.Builder
	text.WriteString("{{/* " + generatedFrom("the tables of settings in internal/cli") + " */}}\n")

	var features []string
	for _, table := range tables {
		var arguments []string
		for _, setting := range table.Settings {
			if setting.Argument != "" {
				arguments = append(arguments, argumentTemplate(setting))
			}
			if setting.Feature != "" {
				features = append(features, fmt.Sprintf("%s: {{ not (empty .Values.%s) }}", setting.Feature, setting.Value))
			}
		}
		text.WriteString(defineTemplate(table.Template, arguments))
	}
	text.WriteString(defineTemplate("stoker.settingsFeatures", features))
	return Files{chartDir + "templates/_settings.tpl": text.String()}
}

func argumentTemplate(setting settings.Setting) string {
	placeholders := strings.NewReplacer("FLAG", setting.Flag, "VALUE", ".Values."+setting.Value)
	template := placeholders.Replace(string(setting.Argument))
	if setting.OnlyIf == "" {
		return template
	}
	return fmt.Sprintf("{{- if .Values.%s }}\n%s\n{{- end }}", setting.OnlyIf, template)
}

func defineTemplate(name string, lines []string) string {
	return fmt.Sprintf("\n{{- define %q -}}\n%s\n{{- end }}\n", name, strings.Join(lines, "\n"))
}
