package acting

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/sitehand/sitehand/internal/browsertest"
	"github.com/sitehand/sitehand/internal/sitetest"
)

func decode(t testing.TB, data []byte, err error) image.Image {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

// shoot returns the saved picture and the one in the reply.
func (p tab) shoot(more args) (saved, inline image.Image, result sitetest.Result) {
	p.T.Helper()
	result = p.Do("browser_screenshot", more)
	file, err := os.ReadFile(result.String("path"))
	saved = decode(p.T, file, err)
	return saved, decode(p.T, result.Images[0].Data, nil), result
}

func isRed(picture image.Image, x, y int) bool {
	r, g, b, _ := picture.At(x, y).RGBA()
	return r > 0xf000 && g < 0x1000 && b < 0x1000
}

func TestPicturesAndClicksShareOneSpace(t *testing.T) {
	for _, ratio := range []string{"1", "1.25", "2"} {
		t.Run(ratio, func(t *testing.T) {
			wrapper := filepath.Join(t.TempDir(), "dense-browser")
			script := fmt.Sprintf("#!/bin/sh\nexec '%s' --force-device-scale-factor=%s \"$@\"\n", browsertest.Executable(), ratio)
			if err := browsertest.WriteProgram(wrapper, []byte(script)); err != nil {
				t.Fatal(err)
			}
			p := openHandler(t, browsertest.Files(map[string]string{"/": logScript + `<body style="margin:0;height:30000px">
			<div id=b style="position:absolute;left:180px;top:180px;width:60px;height:60px;background:red" onclick="note('hit')"></div>
			<div id=far style="position:absolute;left:0;top:29900px;width:80px;height:50px;background:red"></div>`}),
				"SITEHAND_BROWSER=launched", "SITEHAND_EXECUTABLE="+wrapper, "SITEHAND_SCREENSHOT_TIMEOUT_MS=55000")
			p.expect("devicePixelRatio", ratio)
			view, inline, _ := p.shoot(nil)
			if view.Bounds().Size() != image.Pt(1280, 720) || inline.Bounds() != view.Bounds() || !isRed(view, 182, 238) || isRed(view, 243, 243) {
				t.Errorf("the viewport is %v, and the box is not where the page has it", view.Bounds())
			}
			p.steps(args{"op": "click", "x": 238, "y": 238})
			p.expect("log.join()", `"hit"`)
			if part, _, _ := p.shoot(args{"target": "#far"}); part.Bounds().Dx() != 80 || !isRed(part, 40, 25) {
				t.Errorf("the element's picture is %v", part.Bounds())
			}
			if ratio != "2" {
				return
			}
			whole, inline, result := p.shoot(args{"fullPage": true})
			if whole.Bounds().Dy() != 30000 || !isRed(whole, 40, 29920) || !isRed(whole, 200, 200) || isRed(whole, 200, 16200) {
				t.Errorf("the full page is %v, or its parts are misplaced", whole.Bounds())
			}
			if size := inline.Bounds().Size(); max(size.X, size.Y) > 2000 {
				t.Errorf("the reply's image is %v", size)
			}
			p.says(result, "shows the top")
		})
	}
}

func TestAPictureThatIsCutAtTheSideSaysSo(t *testing.T) {
	p := open(t, `<div id=wide style="width:20000px;height:10px;background:red"></div>`)
	p.says(p.Do("browser_screenshot", args{"target": "#wide"}), "goes on beyond the 16000x10 pixels")
}

func TestAnElementInAFrameIsPictured(t *testing.T) {
	p := open(t, `<div style="height:1500px"></div><iframe src="http://a.test:{{port}}/inner"></iframe>`,
		"/inner", `<div style="height:700px"></div><div id=b style="width:50px;height:40px;background:red"></div>`)
	if part, _, _ := p.shoot(args{"target": "#b"}); part.Bounds().Dx() != 50 || !isRed(part, 2, 2) || !isRed(part, 47, 37) {
		t.Errorf("the picture is %v, and not of the element", part.Bounds())
	}
}

func TestATabBehindAnotherTakesClicksAndPictures(t *testing.T) {
	p := open(t, `<body style="margin:0"><button id=b style="width:99px;height:99px;border:0" onclick="style.background = 'red'"></button>
	<a href=/ target=_blank>More</a>`)
	p.popupIn(p.click("a"))
	p.click("#b")
	if picture, _, _ := p.shoot(nil); !isRed(picture, 50, 50) {
		t.Error("the picture is stale")
	}
}

func TestShotNamesStayInTheirFolder(t *testing.T) {
	p := open(t, "Hello")
	first, second := p.Do("site_shot", args{"name": "../my shot"}), p.Do("site_shot", args{"name": "../my shot"})
	shots := filepath.Join(p.Workspace, "captures", "shots")
	if first.String("file") != filepath.Join(shots, "_my_shot.png") || second.String("file") != filepath.Join(shots, "_my_shot-2.png") {
		t.Errorf("saved %s and %s", first.String("file"), second.String("file"))
	}
}

func TestPicturesAndClicksShareOneSpaceAtBrowserZoom(t *testing.T) {
	home := sitetest.Home(t, "home")
	preferences := filepath.Join(home, "profiles", "zoomed", "Default", "Preferences")
	const level = 1.2239010857415449 // Chrome keeps the logarithm of 125% to the base 1.2
	if err := errors.Join(os.MkdirAll(filepath.Dir(preferences), 0o700),
		os.WriteFile(preferences, fmt.Appendf(nil, `{"partition":{"default_zoom_level":{"x":%v}}}`, level), 0o600)); err != nil {
		t.Fatal(err)
	}
	p := openHandler(t, browsertest.Files(map[string]string{"/": logScript + `<body style="margin:0">
	<div id=b style="position:absolute;left:580px;top:380px;width:60px;height:60px;background:red" onclick="note('hit')"></div>`}),
		"SITEHAND_HOME="+home, "SITEHAND_BROWSER=launched", "SITEHAND_PROFILE=zoomed", "SITEHAND_EXECUTABLE="+browsertest.FullExecutable())
	p.expect("devicePixelRatio", "1.25")
	if view, _, _ := p.shoot(nil); view.Bounds().Dx() != 1024 || !isRed(view, 582, 438) || isRed(view, 643, 443) {
		t.Errorf("the viewport is %v, and the box is not where the page has it", view.Bounds())
	}
	p.steps(args{"op": "click", "x": 638, "y": 438}, args{"op": "click", "selector": "#b"})
	p.expect("log.join()", `"hit,hit"`)
}
