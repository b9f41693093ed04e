//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	h "stoker.dev/stoker/test/harness"
)

// browser is a headless Chromium on a console of its own.
type browser struct {
	t    *testing.T
	ctx  context.Context
	root string

	mutex      sync.Mutex
	complaints []string
}

func openConsole(t *testing.T) *browser {
	b := &browser{t: t, root: strings.TrimSpace(user(t).Start("", "console").Await("Ctrl-C").Out.String())}
	// The library passes --no-sandbox for root.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true))
	ctx, quit := chromedp.NewExecAllocator(t.Context(), options...)
	b.ctx, _ = chromedp.NewContext(ctx)
	t.Cleanup(quit)
	b.do(chromedp.EmulateViewport(1360, 860))
	messages := chromedp.Console(b.ctx)
	go func() {
		for message, err := range messages {
			if b.mutex.Lock(); err == nil {
				b.complaints = append(b.complaints, message.Text)
			}
			b.mutex.Unlock()
		}
	}()
	return b
}

func (b *browser) do(actions ...chromedp.Action[chromedp.Void]) *browser {
	b.t.Helper()
	h.Check(b.t, chromedp.Do(b.ctx, actions...))
	return b
}

func (b *browser) open(path string) *browser { return b.do(chromedp.Navigate(b.root + path)) }

func (b *browser) press(keys string) *browser { return b.do(chromedp.KeyEvent(keys)) }

// await waits until an expression's value holds the phrases, and returns it.
func (b *browser) await(expression string, phrases ...string) (value string) {
	b.t.Helper()
	h.Eventually(b.t, func() (err error) {
		value, err = chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
		for _, phrase := range phrases {
			if !strings.Contains(value, phrase) {
				return errors.Join(err, fmt.Errorf("%s lacks %q: %s", expression, phrase, value))
			}
		}
		return err
	})
	return value
}

func (b *browser) awaitText(selector string, phrases ...string) *browser {
	b.t.Helper()
	b.await(fmt.Sprintf("document.querySelector(%q).innerText", selector), phrases...)
	return b
}

// enterUI follows the link in this tab, and so in the very browser that has the console open.
func (b *browser) enterUI() *browser {
	return b.do(chromedp.Navigate(b.await("document.getElementById('ui').href", "/ui")))
}

// shoot saves the page in both themes, in the folder that SCREENSHOTS names.
func (b *browser) shoot(name string) {
	b.t.Helper()
	for theme, background := range map[string]string{"light": "rgb(246, 246, 244)", "dark": "rgb(17, 18, 20)"} {
		preference := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}}
		h.Must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: preference}))
		b.await("getComputedStyle(document.body).backgroundColor", background)
		if folder := os.Getenv("SCREENSHOTS"); folder != "" {
			picture := h.Must(chromedp.Run(b.ctx, chromedp.FullScreenshot(100)))
			h.Check(b.t, os.WriteFile(filepath.Join(folder, name+"-"+theme+".png"), picture, 0o644))
		}
	}
}

// testConsole looks at what the tests before it have left.
func testConsole(t *testing.T) {
	const markup = "<img src=x onerror=alert(1)>"
	b := openConsole(t)
	b.open("").awaitText("main", "evicted", "flaky", "ImagePullFailed", "stackable")

	// The list is live, and a job's words stay words. The API server quotes that one as it refuses the pod.
	history := start(t, "live", h.SparkVersions[1], "{mainApplicationFile: '"+hold+"', executor: {instances: 1}}")
	start(t, "markup", h.SparkVersions[0], "{mainApplicationFile: '"+pi+"', driver: {priorityClassName: '"+markup+"'}}")
	b.awaitText("main", "live", markup)
	b.open("jobs/sparkapplication.sparkoperator.k8s.io/"+namespace+"/markup").awaitText("#why", markup)
	h.Expect(t, "pictures that a job has put in", b.await("document.querySelectorAll('main img').length"), "0")
	b.open("")
	kubectl(t, "delete", jobs, "markup")
	awaitWorking(t, history, "live", 1, 1)
	b.awaitText("main", "the driver is running").shoot("jobs")

	// By keyboard alone.
	b.press("/evic").awaitText("#range", "1–1 of 1").press(kb.Enter).await("document.activeElement.innerText", "evicted")
	b.press(kb.Enter).awaitText("#why", "evicted from its node").awaitText("#timeline", "Attempt 1", "Attempt 2", "executor 3")
	b.await("document.querySelector('.lanes .mark.disrupted').textContent", "Evicted")
	b.awaitText("#log", "sum=10").awaitText("#permissions", "stoker-job-kubeflow-evicted", "deletecollection pods", "Yes").shoot("evicted")
	b.press(kb.Escape).await("document.getElementById('filter').value", "evic")

	b.open("jobs/sparkapplication.sparkoperator.k8s.io/"+namespace+"/report").awaitText("#why", "ValueError").awaitText("#log", "Traceback").shoot("failed")
	b.open("jobs/sparkapplication.sparkoperator.k8s.io/"+namespace+"/live").awaitText("#log", "executor 1", "Finished task").shoot("live")
	b.mutex.Lock()
	h.Expect(t, "what the browser complains of", strings.Join(b.complaints, "\n"), "")
	b.mutex.Unlock()

	// Spark's own pages work, and their scripts get nothing of the console's.
	b.enterUI().awaitText("body", "Spark Jobs", "foreach at /scripts/hold.py")
	if seen := b.await("[location.href, document.referrer, document.cookie, window.opener, sessionStorage.length]"); !strings.HasSuffix(seen, "/jobs/,,,,0") {
		t.Errorf("the job's page sees %s", seen)
	}
	attempt := chromedp.Evaluate[string](fmt.Sprintf("fetch(%q).then(() => 'read', () => 'refused')", b.root), chromedp.EvalAwaitPromise)
	h.Expect(t, "the console's page, even with its token", h.Must(chromedp.Run(b.ctx, attempt)), "refused")
	kubectl(t, "delete", jobs, "live", "--cascade=foreground")
}
