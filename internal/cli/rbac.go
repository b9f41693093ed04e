package cli

import (
	"io"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/internal/cli/operator"
	"stoker.dev/stoker/internal/cli/preview"
	"stoker.dev/stoker/internal/cli/settings"
)

// rbacCommand returns `stoker rbac`, which reads and prints manifests as the other commands do.
func rbacCommand() *cobra.Command { return operator.RBACCommand(&manifestIO{}) }

// manifestIO implements operator.ManifestIO.
type manifestIO struct {
	input  manifestReader
	output objectPrinter
}

func (m *manifestIO) AddFlags(command *cobra.Command, jobSettings *settings.Flags) {
	m.input = manifestReader{command: command, settings: jobSettings}
	m.input.addFileFlag()
	m.output.addFlag(command.Flags())
}

func (m *manifestIO) HasFiles() bool { return len(m.input.files) > 0 }

func (m *manifestIO) ReadJobs(defaultNamespace string) ([]preview.Job, error) {
	m.input.namespace = defaultNamespace
	return m.input.renderJobs()
}

func (m *manifestIO) Print(out io.Writer, objects []runtime.Object) error {
	return m.output.print(out, objects)
}
