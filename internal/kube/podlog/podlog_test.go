package podlog

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
)

func TestReadReturnsTheEndOfTheLog(t *testing.T) {
	longLine := strings.Repeat("x", 10<<10) + "\n"
	for name, c := range map[string]struct {
		log, want string
		wantErr   error
	}{
		"a short log":                    {log: "one\ntwo\n", want: "one\ntwo\n"},
		"lines that exceed the response": {log: strings.Repeat(longLine, 2000) + "the end\n", want: "x\nthe end\n"},
		"one endless line":               {log: strings.Repeat("x", 5<<20), wantErr: ErrUnavailable},
		"a log that is gone":             {log: "unable to retrieve container logs for a", wantErr: ErrUnavailable},
	} {
		t.Run(name, func(t *testing.T) {
			// Like the kubelet, this server takes the last lines first, and then cuts their end off.
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				count, _ := strconv.Atoi(r.FormValue("tailLines"))
				limit, _ := strconv.Atoi(r.FormValue("limitBytes"))
				lines := strings.SplitAfter(c.log, "\n")
				tail := strings.Join(lines[max(0, len(lines)-1-count):], "")
				_, _ = w.Write([]byte(tail[:min(limit, len(tail))]))
			}))
			defer server.Close()

			pods := corev1client.NewForConfigOrDie(&rest.Config{Host: server.URL}).Pods("team")
			got, err := Tail{Pod: "driver", MaxLines: 1000, MaxBytes: 10}.Read(t.Context(), pods)
			if got != c.want || !errors.Is(err, c.wantErr) {
				t.Errorf("got %q and %v", got, err)
			}
		})
	}
}
