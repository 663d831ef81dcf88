package render

import (
	"context"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	cdppage "github.com/chromedp/cdproto/page"
)

// maxScreenshotHeight is where a screenshot is cut off, in pixels.
const maxScreenshotHeight = 8192

// photograph takes a picture of the whole page. It first shrinks the viewport
// to the screen's size, or a banner of 100vh would fill the picture.
func (t *tab) photograph(ctx context.Context, settled bool) (png []byte, clipped bool, err error) {
	resize := func(height int64) error {
		return command(t, emulation.SetDeviceMetricsOverride, t.viewport(height))(ctx)
	}
	width, height := t.screen()
	if err := resize(height); err != nil {
		return nil, false, err
	}
	size, err := evaluate[struct {
		Width  float64 `json:"width"`
		Height float64 `json:"height"`
	}](ctx, realm{session: t.Target}, fmt.Sprintf("pose(%t)", settled))
	if err != nil {
		return nil, false, err
	}
	// A phone zooms out of a page that is wider than its screen.
	scale := float64(width) / max(size.Width, 1)
	clip := &cdppage.Viewport{Width: size.Width, Height: min(size.Height, maxScreenshotHeight/scale), Scale: scale}
	shot, err := cdp.Call(ctx, t, cdppage.CaptureScreenshot, cdppage.CaptureScreenshotParams{
		Clip: clip, CaptureBeyondViewport: new(true), OptimizeForSpeed: new(true),
	})
	return shot.Data, clip.Height < size.Height, errors.Join(err, resize(tallViewport))
}
