package imageoptimize

import (
	"archive/tar"
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"

	h "stoker.dev/stoker/test/harness"
)

func imageWith(architecture string, environment ...string) v1.Image {
	image := h.Must(random.Image(100, 2))
	file := h.Must(image.ConfigFile())
	file.OS, file.Architecture, file.Config = "linux", architecture, v1.Config{User: "spark", Env: environment}
	return h.Must(mutate.ConfigFile(image, file))
}

func tarOf(t *testing.T, name string) *bytes.Buffer {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	h.Check(t, writer.WriteHeader(&tar.Header{Name: name, Mode: 0o4700, Uid: 185}))
	h.Check(t, writer.Close())
	return &archive
}

func TestPushedImageHasOneMoreLayerAndKeepsOtherPlatforms(t *testing.T) {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	tag := h.Must(name.NewTag(strings.TrimPrefix(server.URL, "http://") + "/etl:1"))
	amd, arm := v1.Platform{OS: "linux", Architecture: "amd64"}, v1.Platform{OS: "linux", Architecture: "arm64"}
	original, other := imageWith("amd64", "JAVA_HOME=/java", "SPARK_HOME=/spark"), imageWith("arm64")
	h.Check(t, remote.WriteIndex(tag, mutate.AppendManifests(empty.Index,
		mutate.IndexAddendum{Add: original, Descriptor: v1.Descriptor{Platform: &amd}},
		mutate.IndexAddendum{Add: other, Descriptor: v1.Descriptor{Platform: &arm}})))

	source := h.Must(FromRegistry(t.Context(), tag, amd))
	h.Expect(t, "the pod's image", source.PodImage, tag.Context().Name()+"@"+h.Must(original.Digest()).String())
	var layer bytes.Buffer
	h.Check(t, copyAsLayer(&layer, tarOf(t, "./jdk/bin/java")))
	file, result := filepath.Join(t.TempDir(), "layer"), tag.Tag("fast")
	h.Check(t, os.WriteFile(file, layer.Bytes(), 0o600))
	h.Check(t, CheckPush(result))
	h.Check(t, source.Push(t.Context(), h.Must(source.Derive(file)), result))

	pushed := h.Must(remote.Image(result, remote.WithPlatform(amd)))
	h.Check(t, validate.Image(pushed))
	config, layers := h.Must(pushed.ConfigFile()).Config, h.Must(pushed.Layers())
	h.Expect(t, "the image", fmt.Sprint(config.User, config.Env, len(layers)),
		"spark[SPARK_HOME=/spark JAVA_HOME=/opt/stoker/jdk] 3")
	header := h.Must(tar.NewReader(h.Must(layers[2].Uncompressed())).Next())
	h.Expect(t, "the file", fmt.Sprintf("%s %o %d", header.Name, header.Mode, header.Uid), "opt/stoker/jdk/bin/java 755 0")
	h.Expect(t, "the other platform",
		h.Must(h.Must(remote.Image(result, remote.WithPlatform(arm))).Digest()), h.Must(other.Digest()))

	_, err := FromRegistry(t.Context(), result, amd)
	h.ExpectPhrases(t, fmt.Sprint(err), "optimized already")
	_, err = FromRegistry(t.Context(), tag, arm)
	h.ExpectPhrases(t, fmt.Sprint(err), "neither SPARK_HOME nor FLINK_HOME")
}

func TestLayerHasNoFileOutsideItsDirectory(t *testing.T) {
	h.ExpectPhrases(t, fmt.Sprint(copyAsLayer(io.Discard, tarOf(t, "../entrypoint.sh"))), "outside /opt/stoker")
}
