package server

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"retroprop/internal/api"
	"retroprop/internal/diagnosispage"
	"retroprop/internal/exercise"
	"retroprop/internal/guide"
	"retroprop/internal/labpage"
	"retroprop/internal/lesson"
	"retroprop/internal/sheet"
	"retroprop/internal/table"
)

func (s *Server) routes() *echo.Echo {
	e := echo.New()
	e.HTTPErrorHandler = s.replyWithError
	e.Pre(middleware.RemoveTrailingSlash())
	e.Use(middleware.RecoverWithConfig(middleware.RecoverConfig{LogErrorFunc: s.logPanic, DisableStackAll: true}), secure)
	get := func(routes map[string]echo.HandlerFunc, places ...echo.MiddlewareFunc) {
		for path, handler := range routes {
			e.Match([]string{http.MethodGet, http.MethodHead}, path, handler, places...)
		}
	}

	get(map[string]echo.HandlerFunc{
		"/":                             s.showHome,
		"/cours":                        s.openFirstChapter,
		"/cours/:slug":                  s.showChapter,
		exercise.Path:                   s.listExercises,
		exercise.Path + "/:slug":        s.showExercise,
		sheet.ProjectionPath:            s.openFirstChapter,
		sheet.ProjectionPath + "/:slug": s.showChapter,
		sheet.ProjectionPath + exercise.Path + "/:slug": s.showExercise,
		exportPath + "/:name":                           s.exportChapter,
		exportPath + "/:name/:figure":                   s.showExcerpts,
		exportPath + "/:name/:figure/:file":             s.exportPlot,
		sharePath:                                       s.showShare,
		guide.Path:                                      s.showGuide,
	}, s.capacity.in(s.capacity.pages))

	get(map[string]echo.HandlerFunc{
		lesson.HandoutPath:  s.showHandout,
		"/feuilles":         s.showWorksheets(false),
		"/feuilles/corrige": s.showWorksheets(true),
		diagnosispage.Path:  s.showDiagnostic,
		labpage.UploadPath:  s.showUpload,
	}, s.capacity.in(s.capacity.heavy))
	e.POST(diagnosispage.Path, s.posted(longestPaste, pasteTooLong, s.diagnoseForm))
	e.POST(labpage.UploadPath, s.receiveUpload)
	e.POST("/api/v1/softmax", s.answer(api.Softmax))
	e.POST("/api/v1/backprop", s.answer(api.Backprop))
	e.POST("/api/v1/descent", s.answer(api.Descent))
	e.POST("/api/v1/diagnose", s.answer(api.Diagnose))
	e.POST("/api/v1/datasets", s.posted(table.LargestFile, fileTooLarge, s.storeDataset))

	// These compute nothing, or wait for the lab, which has its own queues.
	get(map[string]echo.HandlerFunc{
		labpage.Path:                        s.showLab,
		labpage.Path + "/:file":             s.download,
		sheet.ProjectionPath + labpage.Path: s.showLab,
		"/static/:version/*":                s.assets.serve,
		"/healthz":                          func(c echo.Context) error { return c.String(http.StatusOK, "ok\n") },
	})
	e.POST("/api/v1/train", s.train)

	if s.site.Prefix != "" {
		e.Pre(stripPrefix(e, strings.TrimRight(s.base.Path, "/")))
	}
	return e
}
