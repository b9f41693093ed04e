package offline

import (
	"io"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/internal/cli/operator"
	"stoker.dev/stoker/internal/cli/output"
	"stoker.dev/stoker/internal/cli/preview"
	"stoker.dev/stoker/internal/cli/settings"
)

// RBACCommand returns `stoker rbac`, which reads and prints manifests as the other commands do.
func RBACCommand() *cobra.Command { return operator.RBACCommand(&manifestIO{}) }

// manifestIO implements operator.ManifestIO.
type manifestIO struct {
	input   *manifestReader
	printer output.ObjectPrinter
}

func (m *manifestIO) AddFlags(command *cobra.Command, jobSettings *settings.Flags) {
	m.input = newReader(command, jobSettings)
	m.printer.AddFlag(command.Flags())
}

func (m *manifestIO) HasFiles() bool { return len(m.input.Files) > 0 }

func (m *manifestIO) ReadJobs(defaultNamespace string) ([]preview.Job, error) {
	m.input.Namespace = defaultNamespace
	return m.input.renderJobs(nil)
}

func (m *manifestIO) Print(out io.Writer, objects []runtime.Object) error {
	return m.printer.Print(out, objects)
}
