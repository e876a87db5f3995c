package server

import (
	"bytes"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"retroprop/internal/lesson"
	"retroprop/internal/param"
	"retroprop/internal/sheet"
	"retroprop/internal/widget"
)

// Request headers, set to true.
const (
	updateHeader = "HX-Request"     // asks for only what changes with the numbers
	fullHeader   = "Retroprop-Full" // adds to an update what typed numbers cannot change
)

var errNoChapter = refusal(http.StatusNotFound, "Ce chapitre n’existe pas.")

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (s *Server) showHome(c echo.Context) error { return s.showLesson(c, s.course.Home, s.site.Home) }

func (s *Server) showChapter(c echo.Context) error {
	chapter, ok := s.course.Chapter(c.Param("slug"))
	if !ok {
		return errNoChapter
	}
	return s.showLesson(c, chapter, s.site.Chapter)
}

func (s *Server) openFirstChapter(c echo.Context) error {
	if len(s.course.Chapters) == 0 {
		return echo.ErrNotFound
	}
	return c.Redirect(http.StatusFound, s.site.Address(c.Path()+"/"+s.course.Chapters[0].Slug, c.QueryString()))
}

func (s *Server) showLesson(c echo.Context, chapter *lesson.Chapter, whole func(sheet.Page) templ.Component) error {
	compute := chapter.Page
	if isProjection(c) {
		compute = chapter.Projection
	}
	return s.show(c, chapter.Apply, func(query url.Values) (sheet.Page, error) { return compute(query), nil }, whole)
}

func (s *Server) showGuide(c echo.Context) error {
	page, err := s.guide()
	if err != nil {
		return err
	}
	return s.render(c, http.StatusOK, s.site.Guide(page))
}

// withQuery makes the handler of a page that is no form, and so has no place for a notice: it refuses an overlong query.
func withQuery(handle func(echo.Context, url.Values) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		query, err := param.ParseQuery(c.QueryString())
		if err != nil {
			return refusal(http.StatusRequestURITooLong, "Ce lien contient beaucoup trop de valeurs.")
		}
		return handle(c, query)
	}
}

// queryOf reads a query that only holds short names, which an overlong one does not give.
func queryOf(c echo.Context) url.Values {
	query, _ := param.ParseQuery(c.QueryString())
	return query
}

func isProjection(c echo.Context) bool { return strings.HasPrefix(c.Path(), sheet.ProjectionPath) }

func isUpdate(c echo.Context) bool { return c.Request().Header.Get(updateHeader) == "true" }

// show serves a page that is one form. A mistyped value is not an HTTP error: the page carries the message.
func (s *Server) show(
	c echo.Context, apply func(url.Values, string) url.Values, compute func(url.Values) (sheet.Page, error), whole func(sheet.Page) templ.Component,
) error {
	query, refused := param.ParseQuery(c.QueryString())
	action := query.Get(param.ActionKey)
	if action != "" {
		query = apply(query, action)
	}
	page, err := compute(query)
	if err != nil {
		return err
	}
	if refused != nil {
		page.Notices = append(page.Notices, sheet.Note{Kind: sheet.Warning, Text: sheet.Words(refused.Error())})
	}

	switch {
	case isUpdate(c):
		return s.render(c, http.StatusOK, s.site.Update(page, action != "" || c.Request().Header.Get(fullHeader) == "true"))
	case action != "": // so that a reload does not act again
		return c.Redirect(http.StatusSeeOther, s.site.Address(page.Location()+widget.AnchorOf(action), page.Query))
	case page.Slides != nil:
		whole = s.site.Deck
	}
	return s.render(c, http.StatusOK, whole(page))
}

// render writes nothing until the whole component has rendered, so that a failure can still get an error page.
func (s *Server) render(c echo.Context, status int, component templ.Component) error {
	buffer := buffers.Get().(*bytes.Buffer)
	defer func() {
		if buffer.Cap() <= smallReply { // or every buffer would end up as large as the largest page
			buffers.Put(buffer)
		}
	}()
	buffer.Reset()
	if err := component.Render(c.Request().Context(), buffer); err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderCacheControl, "no-cache")
	c.Response().Header().Add(echo.HeaderVary, updateHeader+", "+fullHeader)
	return s.capacity.send(c, status, echo.MIMETextHTMLCharsetUTF8, buffer.Bytes())
}
