package imageoptimize

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
)

//go:embed scripts
var scripts embed.FS

// directoriesManifest lists the file descriptors that scripts/java opens. A line of a manifest has at most 72 bytes,
// and one that begins with a space continues the line before.
const directoriesManifest = "Manifest-Version: 1.0\n" +
	"Class-Path: file:/proc/self/fd/200/ file:/proc/self/fd/201/\n" +
	"  file:/proc/self/fd/202/ file:/proc/self/fd/203/\n" +
	"  file:/proc/self/fd/204/ file:/proc/self/fd/205/\n"

// trainingFiles returns a tar archive with the files that the training pod needs.
func trainingFiles() (*bytes.Buffer, error) {
	var jar, archive bytes.Buffer
	jarWriter := zip.NewWriter(&jar)
	manifest, err := jarWriter.Create("META-INF/MANIFEST.MF")
	if err != nil {
		return nil, err
	}
	_, err = io.WriteString(manifest, directoriesManifest)
	err = errors.Join(err, jarWriter.Close())

	folder, folderErr := fs.Sub(scripts, "scripts")
	writer := tar.NewWriter(&archive)
	err = errors.Join(err, folderErr, writer.AddFS(folder),
		writer.WriteHeader(&tar.Header{Name: "directories.jar", Mode: 0o644, Size: int64(jar.Len())}))
	_, writeErr := jar.WriteTo(writer)
	return &archive, errors.Join(err, writeErr, writer.Close())
}

// copyAsLayer copies a tar archive of layerRoot's content. In the copy, root owns each file and everyone may read it.
func copyAsLayer(layer io.Writer, content io.Reader) error {
	reader, writer := tar.NewReader(content), tar.NewWriter(layer)
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return writer.Close()
		}
		if err != nil {
			return err
		}
		if !filepath.IsLocal(header.Name) {
			return fmt.Errorf("the pod has sent the file %q, which is outside %s", header.Name, layerRoot)
		}

		mode := int64(0o644)
		if header.Mode&0o100 != 0 {
			mode = 0o755
		}
		name := path.Join(layerRoot[1:], header.Name) //nolint:gosec // The name is local.
		err = writer.WriteHeader(&tar.Header{
			Typeflag: header.Typeflag, Name: name, Linkname: header.Linkname,
			Size: header.Size, ModTime: header.ModTime, Mode: mode,
		})
		if err == nil {
			_, err = io.CopyN(writer, reader, header.Size)
		}
		if err != nil {
			return err
		}
	}
}
