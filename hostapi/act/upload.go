package act

import (
	"context"
	"errors"
	"mime"
	"os"
	"path/filepath"
	"slices"
	"strings"

	cdptypes "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/sitehand/sitehand/drivers/cdp"
	"github.com/sitehand/sitehand/hostapi/page"
	"github.com/sitehand/sitehand/hostapi/workspace"
	"github.com/sitehand/sitehand/internal/fault"
)

const (
	// maxSentBytes bounds the files of one upload that travel over the connection, not by path.
	maxSentBytes = 100 << 20
	partBytes    = 3 << 20
	maxFiles     = 1000
)

// File is a file to upload: one on disk, whose Path the caller has checked, or Data under a Name.
type File struct {
	Path     string `json:"-"`
	Data     []byte `json:"-"`
	Name     string `json:"name"`
	MIMEType string `json:"mimeType"`
}

// CheckFileCount refuses too many files before any of them is looked for.
func CheckFileCount(count int) error {
	if count > maxFiles {
		return fault.New(fault.Limit, "an upload has at most %d files, not %d. Upload them in parts.", maxFiles, count)
	}
	return nil
}

// Upload gives files to a file input, even a hidden one. By the tools' rules, any other
// element is clicked, and the files go to the chooser that it opens.
func Upload(ctx context.Context, target Target, files []File, options Options) error {
	for _, file := range files {
		if info, err := os.Stat(file.Path); file.Path != "" && (err != nil || !info.Mode().IsRegular()) {
			return fault.New(fault.InvalidArgument, "%s is not a file. Give the path of one inside the workspace.", file.Path)
		}
	}
	return Retry(ctx, target, func(element page.Element) error {
		input, err := fileInput(ctx, element, len(files), options)
		if err == nil && input.Ref == 0 {
			if options.Playwright {
				return fault.New(fault.NotActionable, "the element is not an <input type=file>. Name the input, or wait for its file chooser.")
			}
			chooser, err := openChooser(ctx, element, options)
			if err != nil {
				return err
			}
			return final(Choose(ctx, chooser, files))
		}
		if err != nil {
			return err
		}
		return final(setFiles(ctx, input, files))
	})
}

func fileInput(ctx context.Context, element page.Element, count int, options Options) (page.Element, error) {
	var found struct {
		Ref      int  `json:"ref"`
		Disabled bool `json:"disabled"`
	}
	err := element.CallMinting(ctx, "findFileInput", &found, count)
	if found.Disabled && !options.Playwright {
		err = NotYet("the file input is disabled")
	}
	return page.Element{Frame: element.Frame, Ref: found.Ref}, err
}

func openChooser(ctx context.Context, button page.Element, options Options) (page.FileChooser, error) {
	p, opened := button.Frame.Page(), make(chan page.FileChooser, 1)
	defer p.InterceptFileChoosers()()
	defer p.Listen(func(event page.Event) {
		if chooser, ok := event.(page.FileChooser); ok && len(opened) == 0 {
			opened <- chooser
		}
	})()
	if _, err := clickOnce(ctx, button, options); err != nil {
		return page.FileChooser{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, ToolPatience)
	defer cancel()
	select {
	case chooser := <-opened:
		return chooser, nil
	case <-ctx.Done():
		return page.FileChooser{}, final(fault.New(fault.NotActionable,
			"the element is no file input, and clicking it opened no file chooser. Name the input, such as input[type=file]."))
	}
}

// Choose answers a file chooser. Its input need not be in the document.
func Choose(ctx context.Context, chooser page.FileChooser, files []File) error {
	if len(files) > 1 && !chooser.Multiple {
		return fault.New(fault.NotActionable, "the file chooser takes one file, not %d. Upload them one by one.", len(files))
	}
	if chooser.Node == 0 {
		return fault.New(fault.NotActionable, "the page asks for files through showOpenFilePicker, which cannot be answered. Look for a file input.")
	}
	verdictsOf(chooser.Frame.Page()).add("answered", "")
	return giveFiles(ctx, chooser.Frame, chooser.Node, files)
}

func setFiles(ctx context.Context, input page.Element, files []File) error {
	object, err := input.Object(ctx, page.Isolated)
	if err != nil {
		return err
	}
	session := input.Frame.Session()
	defer cdp.Start(session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: object})
	described, err := cdp.Do(ctx, session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: object})
	if err != nil {
		return err
	}
	return giveFiles(ctx, input.Frame, described.Node.BackendNodeID, files)
}

func giveFiles(ctx context.Context, frame *page.Frame, input cdptypes.BackendNodeID, files []File) error {
	p := frame.Page()
	var paths []string
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	if len(paths) > 0 && !slices.Contains(paths, "") && !p.Browser().Info().OwnDisk {
		err := batch{cdp.Start(frame.Session(), dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, BackendNodeID: input})}.wait(ctx, p)
		// An extension may read files only if the user has allowed it.
		if _, refused := errors.AsType[*cdp.Error](err); !refused {
			return err
		}
	}
	described, err := sendContents(ctx, frame, files)
	if errors.Is(err, context.DeadlineExceeded) {
		return fault.New(fault.Timeout, "this browser cannot read the files from disk, and sending them took too long. "+
			`Raise the timeoutMs setting, or in the extension's details turn on "Allow access to file URLs".`)
	}
	if err == nil {
		err = frame.CallWithNodes(ctx, "setStagedFiles", []cdptypes.BackendNodeID{input}, nil, described)
		if interrupted(p, err) {
			return nil
		}
	}
	return err
}

func sendContents(ctx context.Context, frame *page.Frame, files []File) ([]File, error) {
	files, total := slices.Clone(files), int64(0)
	for index := range files {
		file := &files[index]
		total += int64(len(file.Data))
		if info, err := os.Stat(file.Path); err == nil {
			total += info.Size()
		}
		if total > maxSentBytes {
			return nil, fault.New(fault.Limit,
				"this browser cannot read the files from disk, and at most %d MB can be sent to it. Use a launched browser.", maxSentBytes>>20)
		}
		if file.Path != "" {
			var err error
			if file.Data, err = os.ReadFile(file.Path); err != nil {
				return nil, workspace.ReadError(err)
			}
			file.Name = filepath.Base(file.Path)
			file.MIMEType, _, _ = strings.Cut(mime.TypeByExtension(filepath.Ext(file.Path)), ";")
		}
		for start := 0; start == 0 || start < len(file.Data); start += partBytes {
			part := file.Data[start:min(start+partBytes, len(file.Data))]
			if err := frame.Call(ctx, "stageFilePart", nil, index, part, start == 0); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}
