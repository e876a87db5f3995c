package server

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"retroprop/internal/diagnosispage"
	"retroprop/internal/exercise"
	"retroprop/internal/exercisepage"
	"retroprop/internal/param"
	"retroprop/internal/sheet"
)

// longestPaste is in bytes of a form. The page's own batch prints in less than a thousandth of it.
const longestPaste = 1 << 20

func (s *Server) listExercises(c echo.Context) error {
	return render(c, http.StatusOK, s.site.Exercises(exercisepage.List(queryOf(c))))
}

func (s *Server) showExercise(c echo.Context) error {
	e, ok := exercise.Named(c.Param("slug"))
	if !ok {
		return refusal(http.StatusNotFound, "Cet exercice n’existe pas.")
	}
	compute := exercisepage.Page
	if isProjection(c) {
		compute = exercisepage.Projection
	}
	return s.show(c, exercisepage.Apply, func(query url.Values) (sheet.Page, error) { return compute(e, query), nil }, s.site.Exercise)
}

func (s *Server) showWorksheets(isKey bool) echo.HandlerFunc {
	return func(c echo.Context) error {
		return render(c, http.StatusOK, s.site.Worksheets(exercisepage.Worksheets(queryOf(c), isKey)))
	}
}

func (s *Server) showDiagnostic(c echo.Context) error {
	fields := queryOf(c)
	if c.Request().Method == http.MethodPost {
		body, err := readBody(c, longestPaste, "Ce texte dépasse la limite de 1\u00a0Mo. Pour vos propres tableaux, utilisez le code pour notebook de la page du diagnostic.")
		if err != nil {
			return err
		}
		fields = param.ParseForm(string(body))
	}
	return render(c, http.StatusOK, s.site.Diagnostic(diagnosispage.Page(fields, s.publicAddress(c, "/api/v1/diagnose"))))
}

// queryOf is the query of a page that shows its defaults when the query is too long to read.
func queryOf(c echo.Context) url.Values {
	query, _ := param.ParseQuery(c.QueryString())
	return query
}
