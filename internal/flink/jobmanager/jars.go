package jobmanager

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"path"
	"strings"

	"stoker.dev/stoker/internal/flink/restapi"
)

// UploadJar streams a jar to the JobManager, and returns the jar's ID there. Only the context limits its time.
func (c *Client) UploadJar(ctx context.Context, jar io.Reader) (string, error) {
	// The multipart form is written without content, and the jar is then streamed between its header and its trailer.
	// Writes to a buffer do not fail.
	var emptyForm bytes.Buffer
	form := multipart.NewWriter(&emptyForm)
	_, _ = form.CreatePart(textproto.MIMEHeader{
		"Content-Disposition": {multipart.FileContentDisposition("jarfile", "job.jar")},
		"Content-Type":        {"application/x-java-archive"},
	})
	headerLength := emptyForm.Len()
	_ = form.Close()
	header, trailer := emptyForm.Bytes()[:headerLength], emptyForm.Bytes()[headerLength:]
	body := io.MultiReader(bytes.NewReader(header), jar, bytes.NewReader(trailer))

	type uploadResponse struct{ Filename string }
	uploaded, err := decodeResponse[uploadResponse](
		c.send(ctx, http.MethodPost, "/jars/upload", form.FormDataContentType(), body))
	return path.Base(uploaded.Filename), err
}

// RunJar starts a job from an uploaded jar, and returns once the jar's main method has submitted the job. A job that
// the cluster already has counts as started. Only the context limits the time.
func (c *Client) RunJar(ctx context.Context, jarID string, request *restapi.RunJarRequest) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	_, err = c.send(ctx, http.MethodPost, jarPath(jarID)+"/run", contentTypeJSON, bytes.NewReader(body))
	if err != nil && strings.Contains(err.Error(), "DuplicateJobSubmissionException") {
		return nil
	}
	return err
}

// DeleteJar removes an uploaded jar. A job that was started from the jar has its own copy.
func (c *Client) DeleteJar(ctx context.Context, jarID string) error {
	_, err := c.call(ctx, http.MethodDelete, jarPath(jarID), nil)
	return err
}

func jarPath(jarID string) string { return "/jars/" + url.PathEscape(jarID) }

// EmptyJar returns a jar without classes, for a job whose classes are in the cluster's image. Flink's REST API runs no
// job without a jar.
func EmptyJar() io.Reader {
	// Writes to a buffer do not fail.
	var jar bytes.Buffer
	archive := zip.NewWriter(&jar)
	manifest, _ := archive.Create("META-INF/MANIFEST.MF")
	_, _ = io.WriteString(manifest, "Manifest-Version: 1.0\n")
	_ = archive.Close()
	return &jar
}
