// Package imageoptimize derives from a Spark or Flink image one whose JVMs start sooner. A pod runs the engine and
// writes class-data sharing archives, which become one added layer. scripts/java says how the JVMs get them.
package imageoptimize

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/match"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"stoker.dev/stoker/internal/diagnose"
)

const (
	// layerRoot is the one directory that the layer adds.
	layerRoot = "/opt/stoker"
	javaHome  = layerRoot + "/jdk"
)

// Source is the image to optimize.
type Source struct {
	// PodImage is the name under which the training pod runs this very image.
	PodImage string
	Engine   diagnose.Engine
	Platform v1.Platform

	image  v1.Image
	config v1.Config
	// index is nil unless the image is one of several, for different platforms.
	index v1.ImageIndex
}

func registryOptions(ctx context.Context) []remote.Option {
	return []remote.Option{remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain)}
}

// FromRegistry reads an image's manifest and configuration. platform chooses among the images of an index.
func FromRegistry(ctx context.Context, reference name.Reference, platform v1.Platform) (*Source, error) {
	descriptor, err := remote.Get(reference, append(registryOptions(ctx), remote.WithPlatform(platform))...)
	if err != nil {
		return nil, err
	}
	image, err := descriptor.Image()
	if err != nil {
		return nil, err
	}
	digest, err := image.Digest()
	if err != nil {
		return nil, err
	}
	// The tag may move, or a node may have an older image under that tag.
	source, err := newSource(image, reference.Context().Digest(digest.String()).String())
	if err == nil && descriptor.MediaType.IsIndex() {
		source.index, err = descriptor.ImageIndex()
	}
	return source, err
}

// FromArchive reads the one image of a file that `docker save` has written. The cluster has the image as podImage.
func FromArchive(path, podImage string) (*Source, error) {
	image, err := tarball.ImageFromPath(path, nil)
	if err != nil {
		return nil, err
	}
	return newSource(image, podImage)
}

func newSource(image v1.Image, podImage string) (*Source, error) {
	file, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	source := &Source{
		PodImage: podImage, image: image, config: file.Config,
		Platform: v1.Platform{OS: file.OS, Architecture: file.Architecture, Variant: file.Variant},
	}
	switch environment := file.Config.Env; {
	case slices.Contains(environment, "JAVA_HOME="+javaHome):
		return nil, errors.New("the image is optimized already; name the image that it was derived from")
	case slices.ContainsFunc(environment, sets("SPARK_HOME")):
		source.Engine = diagnose.Spark
	case slices.ContainsFunc(environment, sets("FLINK_HOME")):
		source.Engine = diagnose.Flink
	default:
		return nil, errors.New("the image sets neither SPARK_HOME nor FLINK_HOME; add the one that fits with ENV")
	}
	return source, nil
}

// sets returns a test of whether an entry of an image's environment sets that variable.
func sets(variable string) func(string) bool {
	return func(entry string) bool { return strings.HasPrefix(entry, variable+"=") }
}

// Derive returns the source's image with the layer in a file, and with the layer's JAVA_HOME.
func (s *Source) Derive(layerFile string) (v1.Image, error) {
	layerType := types.DockerLayer
	if manifestType, _ := s.image.MediaType(); manifestType == types.OCIManifestSchema1 {
		layerType = types.OCILayer
	}
	layer, err := tarball.LayerFromFile(layerFile, tarball.WithMediaType(layerType), tarball.WithCompressedCaching)
	if err != nil {
		return nil, fmt.Errorf("reading the layer: %w", err)
	}
	image, err := mutate.Append(s.image,
		mutate.Addendum{Layer: layer, History: v1.History{CreatedBy: "stoker image optimize"}})
	if err != nil {
		return nil, err
	}
	config := *s.config.DeepCopy()
	config.Env = append(slices.DeleteFunc(config.Env, sets("JAVA_HOME")), "JAVA_HOME="+javaHome)
	return mutate.Config(image, config)
}

// Push writes the derived image to a registry. The source's images for other platforms go with it, as they are.
func (s *Source) Push(ctx context.Context, derived v1.Image, tag name.Tag) error {
	if s.index == nil {
		return remote.Write(tag, derived, registryOptions(ctx)...)
	}
	replaced, err := s.image.Digest()
	if err != nil {
		return err
	}
	index := mutate.AppendManifests(mutate.RemoveManifests(s.index, match.Digests(replaced)),
		mutate.IndexAddendum{Add: derived, Descriptor: v1.Descriptor{Platform: &s.Platform}})
	return remote.WriteIndex(tag, index, registryOptions(ctx)...)
}

// CheckPush fails if the user may not push the tag, so that this shows before the training and not after it.
func CheckPush(tag name.Tag) error {
	return remote.CheckPushPermission(tag, authn.DefaultKeychain, remote.DefaultTransport)
}
