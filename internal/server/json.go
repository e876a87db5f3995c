package server

import (
	"errors"
	"io"
	"net/http"

	"github.com/labstack/echo/v4"

	"retroprop/internal/api"
)

// answer turns a function of package api into a handler.
func answer(compute func(body []byte) (api.Reply, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		body, err := readBody(c, api.LargestBody, "Le corps de la requête dépasse la limite de 8\u00a0Mo.")
		if err != nil {
			return err
		}
		reply, err := compute(body)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, reply)
	}
}

func readBody(c echo.Context, limit int64, tooLarge string) ([]byte, error) {
	if c.Request().ContentLength > limit {
		return nil, refusal(http.StatusRequestEntityTooLarge, tooLarge)
	}
	body, err := io.ReadAll(http.MaxBytesReader(c.Response(), c.Request().Body, limit))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, refusal(http.StatusRequestEntityTooLarge, tooLarge)
	}
	if err != nil {
		return nil, refusal(http.StatusBadRequest, "Le corps de la requête n’est pas arrivé en entier.")
	}
	return body, nil
}
