// Package server holds the routes. A handler reads, calls and renders.
package server

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzhttp"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"retroprop/internal/api"
	"retroprop/internal/dataset"
	"retroprop/internal/diagnosispage"
	"retroprop/internal/exercise"
	"retroprop/internal/guide"
	"retroprop/internal/lab"
	"retroprop/internal/labpage"
	"retroprop/internal/lesson"
	"retroprop/internal/sheet"
	"retroprop/internal/tex"
	"retroprop/static"
	"retroprop/views"
)

// KaTeX writes style attributes, and decision regions are embedded images.
const contentSecurityPolicy = "default-src 'self'; img-src 'self' data:; style-src-attr 'unsafe-inline'; base-uri 'none'; form-action 'self'"

// A Server is the whole site, as an http.Handler.
type Server struct {
	http.Handler
	course *lesson.Course
	lab    *lab.Lab
	site   *views.Site
	assets *assets
	guide  func() (sheet.Page, error)
	base   *url.URL
	log    *slog.Logger
}

// New serves a course. Its public address may be nil.
func New(course *lesson.Course, base *url.URL, log *slog.Logger) (*Server, error) {
	files, err := loadAssets(static.Files)
	if err != nil {
		return nil, err
	}
	var prefix string
	if base != nil {
		prefix = strings.TrimRight(base.EscapedPath(), "/")
	}
	s := &Server{
		course: course, lab: lab.New(dataset.NewLibrary(), lab.UsualLimits()), assets: files, guide: sync.OnceValues(guide.Page), base: base, log: log,
		site: &views.Site{TeX: &tex.Typesetter{}, Contents: course.Contents(), Prefix: prefix, Assets: prefix + files.prefix},
	}

	// A low level: an update must cost little CPU, and repetitive markup shrinks well anyway.
	compress, err := gzhttp.NewWrapper(gzhttp.CompressionLevel(1), gzhttp.EnableZstd(false))
	if err != nil {
		return nil, err
	}
	s.Handler = compress(s.routes())
	return s, nil
}

func (s *Server) routes() *echo.Echo {
	e := echo.New()
	e.HTTPErrorHandler = s.replyWithError
	e.Pre(middleware.RemoveTrailingSlash())
	e.Use(
		middleware.RecoverWithConfig(middleware.RecoverConfig{LogErrorFunc: s.logPanic}),
		middleware.SecureWithConfig(middleware.SecureConfig{
			ContentSecurityPolicy: contentSecurityPolicy, ContentTypeNosniff: "nosniff", ReferrerPolicy: "same-origin",
		}),
	)

	read := []string{http.MethodGet, http.MethodHead}
	e.Match(read, "/", s.showHome)
	e.Match(read, "/cours", s.openFirstChapter)
	e.Match(read, "/cours/:slug", s.showChapter)
	e.Match(read, sheet.ProjectionPath, s.openFirstChapter)
	e.Match(read, sheet.ProjectionPath+"/:slug", s.showChapter)
	e.Match(read, sheet.ProjectionPath+labpage.Path, s.showLab)
	e.Match(read, sheet.ProjectionPath+exercise.Path+"/:slug", s.showExercise)
	e.Match(read, sharePath, s.showShare)
	e.Match(read, lesson.HandoutPath, s.showHandout)
	e.Match(read, exportPath+"/:name", s.exportChapter)
	e.Match(read, exportPath+"/:name/:figure", s.showExcerpts)
	e.Match(read, exportPath+"/:name/:figure/:file", s.exportPlot)
	e.Match(read, guide.Path, s.showGuide)
	e.Match(read, labpage.Path, s.showLab)
	e.Match(read, labpage.Path+"/:file", s.download)
	e.Match(read, labpage.UploadPath, s.showUpload)
	e.POST(labpage.UploadPath, s.receiveUpload)
	e.Match(read, exercise.Path, s.listExercises)
	e.Match(read, exercise.Path+"/:slug", s.showExercise)
	e.Match(read, "/feuilles", s.showWorksheets(false))
	e.Match(read, "/feuilles/corrige", s.showWorksheets(true))
	e.Match(append(read, http.MethodPost), diagnosispage.Path, s.showDiagnostic)
	e.Match(read, "/static/:version/*", s.assets.serve)
	e.Match(read, "/healthz", func(c echo.Context) error { return c.String(http.StatusOK, "ok\n") })

	e.POST("/api/v1/softmax", answer(api.Softmax))
	e.POST("/api/v1/backprop", answer(api.Backprop))
	e.POST("/api/v1/descent", answer(api.Descent))
	e.POST("/api/v1/diagnose", answer(api.Diagnose))
	e.POST("/api/v1/datasets", s.storeDataset)
	e.POST("/api/v1/train", s.train)
	if s.site.Prefix != "" {
		e.Pre(stripPrefix(e, strings.TrimRight(s.base.Path, "/")))
	}
	return e
}

// Warm typesets every chapter once, so that no reader waits for KaTeX. Requests need not wait for it.
func (s *Server) Warm(ctx context.Context) error {
	for _, chapter := range s.course.Files() {
		if err := s.site.Chapter(chapter.Page(nil)).Render(ctx, io.Discard); err != nil && ctx.Err() == nil {
			return fmt.Errorf("chapter %q: %w", chapter.Slug, err)
		}
	}
	return nil
}

// Check typesets every formula of the lessons, and reports those that fail with their file and line.
func (s *Server) Check(ctx context.Context) error {
	if err := s.course.CheckTeX(s.site.TeX); err != nil {
		return err
	}
	return s.Warm(ctx)
}
