package server

import (
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"retroprop/internal/export"
	"retroprop/internal/lesson"
	"retroprop/internal/plots"
	"retroprop/internal/share"
	"retroprop/internal/sheet"
)

// What a reader takes away: a link, a handout, source files.

var errNoExport = refusal(http.StatusNotFound, "Ce fichier n’existe pas.")

// showShare only encodes addresses of this site.
func (s *Server) showShare(c echo.Context) error {
	link := "/" + strings.TrimLeft(c.QueryParam("lien"), `/\`)
	shared := share.Link(s.publicAddress(c, link))
	if page, projected := strings.CutPrefix(link, sheet.ProjectionPath+"/"); projected {
		page, _, _ = strings.Cut(page, "#")
		shared.Reading = "/" + page
		if _, isChapter := s.course.Chapter(sheet.PathOf(page)); isChapter {
			shared.Reading = sheet.CoursePath + "/" + page
		}
	}
	return s.render(c, http.StatusOK, s.site.Share(shared, isUpdate(c)))
}

func (s *Server) showHandout(c echo.Context, query url.Values) error {
	handout := s.course.Handout(query)
	handout.Share = share.Link(strings.TrimSuffix(s.publicAddress(c, "/?"+handout.CarryQuery), "?"))
	return s.render(c, http.StatusOK, s.site.Handout(handout))
}

func (s *Server) exportChapter(c echo.Context, query url.Values) error {
	name := c.Param("name")
	chapter, ok := s.course.Chapter(strings.TrimSuffix(name, path.Ext(name)))
	if !ok {
		return errNoChapter
	}
	page := chapter.WorkedExample(query)
	switch path.Ext(name) {
	case ".tex":
		return s.attach(c, name, "text/x-tex; charset=utf-8", []byte(export.LaTeX(page)))
	case ".py":
		numbers, kind := chapter.Numbers(query)
		return s.attach(c, name, "text/x-python; charset=utf-8", []byte(export.Script(page, numbers, kind)))
	}
	return errNoExport
}

func (s *Server) showExcerpts(c echo.Context, query url.Values) error {
	chapter, figure, err := s.figure(c, query)
	if err != nil {
		return err
	}
	excerpts := export.Excerpts(figure, path.Join(sheet.ExportPath, chapter.Slug, c.Param("figure")))
	return s.render(c, http.StatusOK, s.site.Excerpts(excerpts, c.QueryString(), isUpdate(c)))
}

func (s *Server) exportPlot(c echo.Context, query url.Values) error {
	_, figure, err := s.figure(c, query)
	if err != nil {
		return err
	}
	for at, plot := range sheet.PanelsOf[sheet.Plot](figure.Panels) {
		if name := strconv.Itoa(at+1) + ".svg"; name == c.Param("file") {
			return s.attach(c, figure.ID+"-"+name, svgType, []byte(plots.Standalone(plot)))
		}
	}
	return errNoExport
}

func (s *Server) figure(c echo.Context, query url.Values) (*lesson.Chapter, sheet.Figure, error) {
	chapter, ok := s.course.Chapter(c.Param("name"))
	if !ok {
		return nil, sheet.Figure{}, errNoChapter
	}
	for _, block := range chapter.Page(query).Blocks {
		if figure, ok := block.(sheet.Figure); ok && figure.ID == "figure-"+c.Param("figure") {
			return chapter, figure, nil
		}
	}
	return nil, sheet.Figure{}, refusal(http.StatusNotFound, "Cette figure n’existe pas.")
}

// attach sends a download. Its name must be one of ours.
func (s *Server) attach(c echo.Context, name, contentType string, file []byte) error {
	c.Response().Before(func() {
		if c.Response().Status == http.StatusOK {
			c.Response().Header().Set(echo.HeaderContentDisposition, `attachment; filename="`+name+`"`)
		}
	})
	return s.capacity.send(c, http.StatusOK, contentType, file)
}
