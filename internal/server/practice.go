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

const pasteTooLong = "Ce texte dépasse la limite de 1\u00a0Mo. Pour vos propres tableaux, utilisez la fonction pour notebook, sur la page du diagnostic."

func (s *Server) listExercises(c echo.Context) error {
	return s.render(c, http.StatusOK, s.site.Exercises(exercisepage.List(queryOf(c))))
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
		return s.render(c, http.StatusOK, s.site.Worksheets(exercisepage.Worksheets(queryOf(c), isKey)))
	}
}

func (s *Server) showDiagnostic(c echo.Context) error { return s.diagnose(c, queryOf(c)) }

func (s *Server) diagnoseForm(c echo.Context, form []byte) error {
	return s.diagnose(c, param.ParseForm(string(form)))
}

func (s *Server) diagnose(c echo.Context, fields url.Values) error {
	return s.render(c, http.StatusOK, s.site.Diagnostic(diagnosispage.Page(fields, s.publicAddress(c, "/api/v1/diagnose"))))
}

// queryOf is the query of a page that shows its defaults when the query is too long to read.
func queryOf(c echo.Context) url.Values {
	query, _ := param.ParseQuery(c.QueryString())
	return query
}
