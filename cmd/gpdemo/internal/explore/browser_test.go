//go:build browser

package explore

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	events "github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// tab is a page in Chromium.
type tab struct {
	testing.TB
	ctx context.Context
}

func open(t testing.TB, address string, width, height int64, emulate ...chromedp.EmulateViewportOption) tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // root cannot have one
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b := tab{t, ctx}
	b.do(chromedp.EmulateViewport(width, height, emulate...), chromedp.Navigate(address))
	return b
}

// do takes some steps, and waits until the page has drawn their result.
func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	require.NoError(b, chromedp.Do(b.ctx, steps...))
	b.waitFor(`document.body.ariaBusy === "false"`)
}

func (b tab) waitFor(condition string) {
	b.Helper()
	_, err := chromedp.Run(b.ctx, chromedp.Poll[bool](condition, chromedp.WithPollingInterval(20*time.Millisecond)))
	require.NoError(b, err, condition)
}

func eval[T any](b tab, script string) T {
	b.Helper()
	v, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	require.NoError(b, err, script)
	return v
}

func (b tab) text(id string) string {
	return eval[string](b, fmt.Sprintf("document.getElementById(%q).textContent", id))
}

// set changes a field as typing or sliding would.
func (b tab) set(selector, value string) {
	eval[bool](b, fmt.Sprintf(`Object.assign(document.querySelector(%q), {value: %q}).dispatchEvent(new Event("input"))`, selector, value))
	b.do()
}

// points returns the lecture's, as its command lists them.
func (b tab) points() []string {
	_, rows, _ := strings.Cut(b.text("command"), "x,y")
	rows, _, _ = strings.Cut(rows, ">")
	return strings.Fields(rows)
}

// pixel returns where a point lies in the picture of weight space.
func (b tab) pixel(x, y float64) (left, top float64) {
	at := eval[[2]float64](b, fmt.Sprintf(`import("./lecture-pictures.js").then(({spaces}) => {
		const chart = spaces.get("weight-space"), box = chart.svg.getBoundingClientRect();
		return [box.left + chart.left + chart.x(%v), box.top + chart.top + chart.y(%v)];
	})`, x, y))
	return at[0], at[1]
}

func TestBrowserEditsPointsByMouseAndKeyboard(t *testing.T) {
	b := open(t, start(t, nil)+"/#points=0.2:1,0.8:-1", 1400, 900)
	assert.Contains(t, b.text("difference"), "e−1")

	x, y := b.pixel(0.5, 0)
	b.do(chromedp.MouseClickXY(x, y))
	require.Len(t, b.points(), 3)
	toX, toY := b.pixel(0.6, 1.5)
	b.do(chromedp.DragAndDropXY(x, y, toX, toY, 5))
	assert.Regexp(t, `^0\.(59|6).*,1\.(4[89]|5)`, b.points()[2])
	_, above := b.pixel(0.6, 2.4)
	b.do(chromedp.DragAndDropXY(toX, toY, toX, above, 5))
	assert.Equal(t, []string{"0.2,1", "0.8,-1"}, b.points())

	b.do(chromedp.Focus(chromedp.CSS("#function-space")), chromedp.KeyEvent(" "+kb.ArrowUp+kb.ArrowRight+" "+kb.Delete))
	assert.Equal(t, []string{"0.21,1.05"}, b.points())
	b.do(chromedp.KeyEvent(kb.Enter))
	assert.Len(t, b.points(), 2)

	b.do(chromedp.Click(chromedp.CSS("#flatBias")))
	assert.Equal(t, "1.000000", b.text("sum"))
	command := b.text("command")
	b.waitFor(`location.hash.includes("flatBias=true")`)
	b.do(chromedp.Reload())
	assert.Equal(t, command, b.text("command"), "the address holds the state")
}

func TestBrowserKeepsTheLastGoodAndTheNewestPicture(t *testing.T) {
	b := open(t, start(t, nil)+"/#family=kernel", 1400, 900)
	good := b.text("command")
	b.set("#kernel", "rbff(<b>")
	assert.NotEmpty(t, b.text("error"))
	assert.Equal(t, good, b.text("command"))

	eval[bool](b, `{
		const plain = fetch;
		window.fetch = (...request) => { window.fetch = plain; return new Promise((done) => setTimeout(done, 300)).then(() => plain(...request)); };
		Object.assign(document.querySelector("#kernel"), {value: "matern12"}).dispatchEvent(new Event("input"));
	}`)
	b.set("#kernel", "matern52")
	b.do(chromedp.Sleep(400 * time.Millisecond))
	assert.Empty(t, b.text("error"))
	assert.Contains(t, b.text("command"), "matern52")

	b.set("#params input", "-1")
	assert.Contains(t, b.text("command"), "length=0.1)")
}

func TestBrowserWorksByTouchOnAPhone(t *testing.T) {
	b := open(t, start(t, nil)+"/#points=0.2:1", 360, 740, chromedp.EmulateMobile, chromedp.EmulateTouch)
	assert.Equal(t, 360, eval[int](b, "document.documentElement.scrollWidth"))
	b.do(chromedp.TapXY(b.pixel(0.7, 0)))
	b.waitFor(`location.hash.includes(",")`)
	assert.Len(t, b.points(), 2)

	for i, y := range []float64{1, 0.5, 0, -0.5, -1} {
		left, top := b.pixel(0.2, y)
		kind := map[bool]events.DispatchTouchEventType{true: "touchStart", false: "touchMove"}[i == 0]
		_, err := chromedp.Call(b.ctx, events.DispatchTouchEvent, events.DispatchTouchEventParams{Type: kind, TouchPoints: []*events.TouchPoint{{X: left, Y: top}}})
		require.NoError(t, err)
	}
	b.waitFor(`/x,y [\d.]+,-(1|0\.9)/.test(document.getElementById("command").textContent)`)
}

func TestBrowserAsksAModel(t *testing.T) {
	b := open(t, start(t, shopModel(t)), 1400, 900)
	names := eval[[]string](b, `[...document.querySelectorAll("h3")].map((h) => h.textContent)`)
	assert.Contains(t, []string{"area", "staff"}, names[0])
	assert.Contains(t, names, oddName)
	assert.Zero(t, eval[int](b, `document.querySelectorAll("b, i").length`), "a name became markup")
	assert.Empty(t, b.text("far"))

	before := b.text("prediction")
	b.set("#inputs select", map[bool]string{true: "south<i>", false: "north"}[eval[bool](b, `document.querySelector("#inputs select").value === "north"`)])
	assert.NotEqual(t, before, b.text("prediction"))
	b.set(`input[type="date"]`, "2031-01-01")
	assert.Contains(t, b.text("far"), "the data")

	after := b.text("prediction")
	b.waitFor(`location.hash.includes("2031")`)
	b.do(chromedp.Reload())
	assert.Equal(t, after, b.text("prediction"))
}

// BenchmarkBrowserDrag times a move of one of 100 points, until the answer is painted.
func BenchmarkBrowserDrag(t *testing.B) {
	b := open(t, start(t, nil), 1400, 900)
	b.do(chromedp.Click(chromedp.CSS("#samples :nth-child(5)")))
	times := eval[[]float64](b, `(async () => {
		const times = [], picture = document.getElementById("weight-space");
		for (let i = 0; i < 60; i++) {
			const start = performance.now();
			picture.dispatchEvent(new KeyboardEvent("keydown", {key: i % 2 ? "ArrowUp" : "ArrowDown"}));
			await new Promise((done) => new MutationObserver(done).observe(document.body, {attributeFilter: ["aria-busy"]}));
			await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
			times.push(performance.now() - start);
		}
		return times.sort((a, b) => a - b);
	})()`)
	t.ReportMetric(times[len(times)/2], "ms/redraw")
	t.ReportMetric(times[0], "ms/quickest")
}
