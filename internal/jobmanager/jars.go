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

	"stoker.dev/stoker/internal/flink"
)

// Upload streams a jar to the JobManager, and returns its id there. Only the context limits its time.
func (c *Client) Upload(ctx context.Context, jar io.Reader) (string, error) {
	var frame bytes.Buffer
	form := multipart.NewWriter(&frame)
	// Writes to a buffer do not fail.
	_, _ = form.CreatePart(textproto.MIMEHeader{
		"Content-Disposition": {multipart.FileContentDisposition("jarfile", "job.jar")}, "Content-Type": {"application/x-java-archive"},
	})
	head := frame.Len()
	_ = form.Close()
	body := io.MultiReader(bytes.NewReader(frame.Bytes()[:head]), jar, bytes.NewReader(frame.Bytes()[head:]))
	stored, err := decode[struct{ Filename string }](c.send(ctx, http.MethodPost, "/jars/upload", form.FormDataContentType(), body))
	return path.Base(stored.Filename), err
}

// Run starts a job from an uploaded jar, and returns once its main method has submitted it. A job that the cluster has
// already counts as started. Only the context limits its time.
func (c *Client) Run(ctx context.Context, jar string, run *flink.Run) error {
	body, err := json.Marshal(run)
	if err == nil {
		_, err = c.send(ctx, http.MethodPost, "/jars/"+url.PathEscape(jar)+"/run", "application/json", bytes.NewReader(body))
	}
	if err != nil && strings.Contains(err.Error(), "DuplicateJobSubmissionException") {
		return nil
	}
	return err
}

// DeleteJar removes an uploaded jar. A job that runs from it has its own copy.
func (c *Client) DeleteJar(ctx context.Context, jar string) error {
	_, err := c.call(ctx, http.MethodDelete, "/jars/"+url.PathEscape(jar), nil)
	return err
}

// EmptyJar returns a jar for a job whose classes the cluster has. Flink runs none without one.
func EmptyJar() io.Reader {
	var jar bytes.Buffer
	archive := zip.NewWriter(&jar)
	// Writes to a buffer do not fail.
	manifest, _ := archive.Create("META-INF/MANIFEST.MF")
	_, _ = io.WriteString(manifest, "Manifest-Version: 1.0\n")
	_ = archive.Close()
	return &jar
}
