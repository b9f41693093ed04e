package resources

import (
	_ "embed"
	"maps"
	"slices"

	"stoker.dev/stoker/internal/flink/flinkconfig"
)

var (
	//go:embed log4j-console.properties
	defaultLog4j string
	//go:embed logback-console.xml
	defaultLogback string
)

// configFiles returns the content of Flink's configuration directory. No option may be set after this call.
func (b *builder) configFiles() map[string]string {
	b.config.ConvertInlineYAML()
	keys := slices.DeleteFunc(b.config.Keys(), func(key string) bool {
		return !flinkconfig.IsFlinkOption(key) || b.isOmittedInStandalone(key)
	})
	name, content := b.config.Render(keys, b.version, b.findings)

	files := b.loggingFiles()
	files[name] = content
	return files
}

// loggingFiles returns the spec's logging files if the spec has any. Otherwise each file is the administrator's, or
// else the built-in one.
func (b *builder) loggingFiles() map[string]string {
	if len(b.spec.LogConfiguration) > 0 {
		return maps.Clone(b.spec.LogConfiguration)
	}
	builtIn := map[string]string{flinkconfig.Log4jFile: defaultLog4j, flinkconfig.LogbackFile: defaultLogback}
	return mergeMaps(builtIn, b.settings.FlinkLogFiles)
}
