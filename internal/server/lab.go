package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"time"

	"github.com/labstack/echo/v4"

	"retroprop/internal/api"
	"retroprop/internal/labpage"
	"retroprop/internal/param"
	"retroprop/internal/plots"
	"retroprop/internal/sheet"
	"retroprop/internal/table"
)

const (
	fileTooLarge = "Ce fichier dépasse la limite de 20\u00a0Mo."
	// formOverhead is room for the envelope of a multipart form.
	formOverhead = 64 << 10
	// longestWait is the time given to a request that waits for a whole run, queue included.
	longestWait = 30 * time.Minute
)

func (s *Server) showLab(c echo.Context) error {
	return s.show(c, labpage.Apply, func(query url.Values) (sheet.Page, error) {
		if isProjection(c) && !isUpdate(c) {
			labpage.HoldAtStart(query)
		}
		page, err := labpage.Page(c.Request().Context(), s.lab, query, isUpdate(c))
		if isProjection(c) && err == nil {
			page = labpage.Project(page)
		}
		return page, err
	}, s.site.Lab)
}

// patiently lets a request outlast the server's usual time limits.
func patiently(c echo.Context) (context.Context, context.CancelFunc) {
	postponeReply(c, longestWait)
	return context.WithTimeout(c.Request().Context(), longestWait)
}

func (s *Server) train(c echo.Context) error {
	return s.capacity.withBody(c, api.LargestBody, jsonTooLarge, func(body []byte) error {
		ctx, cancel := patiently(c)
		defer cancel()
		reply, err := api.Train(ctx, s.lab, body)
		return s.sendJSON(c, reply, err)
	})
}

func (s *Server) storeDataset(c echo.Context, file []byte) error {
	reply, err := api.Datasets(s.lab.Library.Uploads, file, queryOf(c).Get("label"))
	return s.sendJSON(c, reply, err)
}

func (s *Server) download(c echo.Context) error {
	query, err := param.ParseQuery(c.QueryString())
	if err != nil {
		return api.Refuse(err, "")
	}
	ctx, cancel := patiently(c)
	defer cancel()
	name := c.Param("file")
	send := func(contentType string, file []byte, err error) error {
		if err != nil {
			return api.Refuse(err, "")
		}
		return s.attach(c, name, contentType, file)
	}

	switch name {
	case "cout.svg", "reussite.svg":
		plot, accuracy, err := labpage.Plots(ctx, s.lab, query)
		if name == "reussite.svg" {
			plot = accuracy
		}
		return send(svgType, []byte(plots.Standalone(plot)), err)
	case "courbes.csv":
		file, err := labpage.Curves(ctx, s.lab, query)
		return send("text/csv; charset=utf-8", file, err)
	case "poids.json":
		net, batch, err := labpage.Weights(ctx, s.lab, query)
		if err != nil {
			return api.Refuse(err, "")
		}
		file, err := json.Marshal(api.BackpropRequest(net, batch))
		return send(echo.MIMEApplicationJSON, file, err)
	}
	return echo.ErrNotFound
}

func (s *Server) showUpload(c echo.Context) error {
	preview := labpage.Preview(s.lab.Library, queryOf(c))
	if isUpdate(c) {
		return s.render(c, http.StatusOK, s.site.UploadUpdate(preview))
	}
	return s.render(c, http.StatusOK, s.site.Upload(preview))
}

// receiveUpload shows a refused file's message on the form, ready for another try.
func (s *Server) receiveUpload(c echo.Context) error {
	err := s.posted(table.LargestFile+formOverhead, fileTooLarge, func(c echo.Context, form []byte) error {
		name, err := s.storeFormFile(c.Request().Header.Get(echo.HeaderContentType), form)
		if err != nil {
			return err
		}
		return c.Redirect(http.StatusSeeOther, s.site.Address(sheet.UploadPath, "id="+name))
	})(c)
	if refused, ok := errors.AsType[*api.Error](err); ok && refused != errBusy {
		return s.render(c, refused.Status, s.site.Upload(sheet.Upload{Fault: refused.Message}))
	}
	return err
}

// storeFormFile reads the form itself, since net/http's own parser would write a large file to disk.
func (s *Server) storeFormFile(contentType string, form []byte) (name string, err error) {
	noFile := refusal(http.StatusBadRequest, "Aucun fichier n’est arrivé. Choisissez-en un, puis envoyez-le.")
	_, parameters, _ := mime.ParseMediaType(contentType) // without a boundary, there is no part
	part, err := multipart.NewReader(bytes.NewReader(form), parameters["boundary"]).NextPart()
	if err != nil || part.FileName() == "" {
		return "", noFile
	}
	file, err := io.ReadAll(part)
	switch {
	case err != nil:
		return "", noFile
	case len(file) > table.LargestFile:
		return "", refusal(http.StatusRequestEntityTooLarge, fileTooLarge)
	}
	upload, err := s.lab.Library.Uploads.Add(file)
	if err != nil {
		return "", api.Refuse(err, "")
	}
	upload.Choice = upload.Table.Usual(upload.Table.LikelyLabel())
	return upload.Name(), nil
}
