package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"retroprop/internal/api"
)

const jsonTooLarge = "Le corps de la requête dépasse la limite de 8\u00a0Mo."

// answer turns a function of package api into a handler.
func (s *Server) answer(compute func(body []byte) (api.Reply, error)) echo.HandlerFunc {
	return s.posted(api.LargestBody, jsonTooLarge, func(c echo.Context, body []byte) error {
		reply, err := compute(body)
		return s.sendJSON(c, reply, err)
	})
}

// posted makes a handler that receives a whole body before it takes a place to compute.
func (s *Server) posted(limit int64, tooLarge string, handle func(c echo.Context, body []byte) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		return s.capacity.withBody(c, limit, tooLarge, func(body []byte) error {
			return s.capacity.in(s.capacity.heavy)(func(c echo.Context) error { return handle(c, body) })(c)
		})
	}
}

func (s *Server) sendJSON(c echo.Context, reply api.Reply, err error) error {
	if err != nil {
		return err
	}
	text, err := json.Marshal(reply)
	if err != nil {
		return err
	}
	return s.capacity.send(c, http.StatusOK, echo.MIMEApplicationJSON, append(text, '\n'))
}

func readBody(c echo.Context, limit int64, tooLarge string) ([]byte, error) {
	body := bytes.NewBuffer(make([]byte, 0, max(0, c.Request().ContentLength)+bytes.MinRead))
	_, err := body.ReadFrom(http.MaxBytesReader(c.Response(), c.Request().Body, limit))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, refusal(http.StatusRequestEntityTooLarge, tooLarge)
	}
	if err != nil {
		return nil, refusal(http.StatusBadRequest, "Le corps de la requête n’est pas arrivé en entier.")
	}
	return body.Bytes(), nil
}
