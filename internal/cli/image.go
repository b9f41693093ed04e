package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/spf13/cobra"
	"k8s.io/client-go/tools/remotecommand"

	"stoker.dev/stoker/internal/cli/helperpod"
	"stoker.dev/stoker/internal/cli/imageoptimize"
)

// optimizeOptions is one run of `stoker image optimize`.
type optimizeOptions struct {
	session
	trainer                                imageoptimize.Trainer
	tag, output, fromArchive, architecture string
}

func imageCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "optimize IMAGE",
		Short: "Derive from a Spark or Flink image one whose JVMs start sooner",
		Long: "Derive from a Spark or Flink image one whose JVMs start sooner, through class-data sharing archives in one\n" +
			"added layer. A pod in the cluster runs the image for a few minutes to write the archives. The result is\n" +
			"pushed with the credentials of `docker login`, and its name is printed.",
		Example: "  stoker image optimize registry.example.com/etl:1.4\n" +
			"  stoker image optimize apache/spark:4.1.2 --tag registry.example.com/spark:4.1.2\n" +
			"  stoker image optimize etl:dev --from-archive etl.tar --output etl-optimized.tar",
		Args: cobra.ExactArgs(1),
	}

	o := &optimizeOptions{session: session{endsItsWork: true}}
	flags := command.Flags()
	flags.StringVarP(&o.tag, "tag", "t", "",
		"the `name` of the result; the default is IMAGE with -optimized after its tag")
	flags.StringVarP(&o.output, "output", "o", "",
		"write the result to this `file`, as docker save does, and push nothing")
	flags.StringVar(&o.fromArchive, "from-archive", "",
		"read the image from this `file` of docker save; the cluster must have the same image as IMAGE")
	flags.StringVar(&o.architecture, "arch", "amd64", "the `architecture` to optimize, if the image has several")
	flags.StringVar(&o.trainer.ServiceAccount, "service-account", "", "the `name` of the pod's ServiceAccount")
	flags.StringArrayVar(&o.trainer.PullSecrets, "image-pull-secret", nil,
		"the `name` of a Secret with which the pod pulls the image; may be repeated")
	o.attach(command, o.run)
	return parentCommand("image", "The images of jobs", command)
}

func (o *optimizeOptions) run(ctx context.Context, args []string) error {
	reference, err := name.ParseReference(args[0])
	if err != nil {
		return fmt.Errorf("IMAGE: %w; write it like registry.example.com/etl:1.4", err)
	}
	tag, err := o.resultTag(reference)
	if err != nil {
		return err
	}
	source, err := o.readSource(ctx, reference)
	if err != nil {
		return err
	}
	if err := o.checkDestination(tag); err != nil {
		return err
	}

	layer, err := os.CreateTemp("", "stoker-layer-*.tar")
	if err != nil {
		return err
	}
	defer os.Remove(layer.Name())
	if err := errors.Join(o.train(ctx, source, layer), layer.Close()); err != nil {
		return err
	}
	derived, err := source.Derive(layer.Name())
	if err != nil {
		return err
	}

	o.stderr.Println("writing " + cmp.Or(o.output, tag.String()))
	if o.output != "" {
		err = writeImageArchive(o.output, tag, derived)
	} else {
		err = source.Push(ctx, derived, tag)
	}
	if err == nil {
		o.stdout.Println(tag.String())
	}
	return err
}

func (o *optimizeOptions) resultTag(source name.Reference) (name.Tag, error) {
	text := o.tag
	switch sourceTag, hasTag := source.(name.Tag); {
	case text == "" && !hasTag:
		return name.Tag{}, errors.New("IMAGE is named by its digest, so name the result with --tag")
	case text == "":
		return sourceTag.Tag(sourceTag.TagStr() + "-optimized"), nil
	}
	tag, err := name.NewTag(text)
	switch {
	case err != nil:
		return tag, fmt.Errorf("--tag: %w; write it like registry.example.com/etl:1.4-optimized", err)
	case tag.Name() == source.Name() && o.output == "":
		return tag, errors.New("--tag: the result would replace IMAGE in the registry; choose another tag")
	}
	return tag, nil
}

func (o *optimizeOptions) readSource(ctx context.Context, reference name.Reference) (*imageoptimize.Source, error) {
	if o.fromArchive != "" {
		source, err := imageoptimize.FromArchive(o.fromArchive, reference.String())
		if err != nil {
			return nil, fmt.Errorf("--from-archive: %w", err)
		}
		return source, nil
	}
	source, err := imageoptimize.FromRegistry(ctx, reference, v1.Platform{OS: "linux", Architecture: o.architecture})
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", reference, err)
	}
	return source, nil
}

// checkDestination fails now for what would otherwise fail only after the training.
func (o *optimizeOptions) checkDestination(tag name.Tag) error {
	if o.output != "" {
		if _, err := os.Stat(filepath.Dir(o.output)); err != nil {
			return fmt.Errorf("--output: %w; create the directory first", err)
		}
	} else if err := imageoptimize.CheckPush(tag); err != nil {
		return fmt.Errorf("%s cannot be pushed: %w; log in to the registry, or use --tag or --output", tag, err)
	}
	return nil
}

func (o *optimizeOptions) train(ctx context.Context, source *imageoptimize.Source, layer *os.File) error {
	o.trainer.Runner = helperpod.Runner{Pods: o.cluster.Core.CoreV1().Pods(o.namespace), Report: o.stderr.PrintWarning}
	o.trainer.Exec = func(
		ctx context.Context, pod, container string, streams remotecommand.StreamOptions, command ...string,
	) error {
		return o.cluster.Exec(ctx, o.namespace, pod, container, streams, command...)
	}
	return o.trainer.Train(ctx, source, layer, o.command.ErrOrStderr())
}

// writeImageArchive replaces the file only once the archive is whole, so the file may also be the source.
func writeImageArchive(path string, tag name.Tag, image v1.Image) error {
	partial := path + ".partial"
	defer os.Remove(partial)
	if err := tarball.WriteToFile(partial, tag, image); err != nil {
		return err
	}
	return os.Rename(partial, path)
}
