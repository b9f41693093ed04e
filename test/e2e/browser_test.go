//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	h "stoker.dev/stoker/test/harness"
)

// browser is a headless Chromium on a console of its own.
type browser struct {
	t    testing.TB
	ctx  context.Context
	root string

	mutex           sync.Mutex
	consoleMessages []string
}

func openConsole(t testing.TB) *browser {
	return openBrowser(t, newUser(t).Start("", "console").AwaitURL())
}

func openBrowser(t testing.TB, root string, more ...chromedp.ExecAllocatorOption) *browser {
	b := &browser{t: t, root: root}
	// The library passes --no-sandbox for root.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true))
	ctx, quit := chromedp.NewExecAllocator(t.Context(), append(options, more...)...)
	b.ctx, _ = chromedp.NewContext(ctx)
	t.Cleanup(quit)
	b.do(chromedp.EmulateViewport(1360, 860))
	messages := chromedp.Console(b.ctx)
	go func() {
		for message, err := range messages {
			b.mutex.Lock()
			if err == nil {
				b.consoleMessages = append(b.consoleMessages, message.Text)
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

func (b *browser) click(selector string) *browser {
	b.t.Helper()
	b.await(fmt.Sprintf("document.querySelector(%q).click()", selector))
	return b
}

// mouse presses or releases the left button over the middle of an element.
func (b *browser) mouse(event input.DispatchMouseEventType, selector string) *browser {
	b.t.Helper()
	box := fmt.Sprintf("document.querySelector(%q).getBoundingClientRect()", selector)
	x := h.Must(strconv.ParseFloat(b.await(box+".x + "+box+".width / 2"), 64))
	y := h.Must(strconv.ParseFloat(b.await(box+".y + "+box+".height / 2"), 64))
	return b.do(chromedp.MouseEvent(event, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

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

// screenshot saves the page in both themes, wide and narrow, in the folder that SCREENSHOTS names.
func (b *browser) screenshot(name string) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(390, 844)).screenshotThemes(name + "-narrow")
	h.Expect(b.t, "the page "+name+" is wider than a phone",
		b.await("document.documentElement.scrollWidth > document.documentElement.clientWidth"), "false")
	b.do(chromedp.EmulateViewport(1360, 860)).screenshotThemes(name)
}

func (b *browser) screenshotThemes(name string) {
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
