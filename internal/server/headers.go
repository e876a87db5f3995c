package server

import (
	"maps"

	"github.com/labstack/echo/v4"
)

// securityHeaders go on every reply. In the policy, KaTeX writes style attributes, and decision regions
// are embedded images.
var securityHeaders = map[string][]string{
	"Content-Security-Policy": {"default-src 'self'; img-src 'self' data:; style-src-attr 'unsafe-inline'; " +
		"object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'"},
	"X-Content-Type-Options": {"nosniff"},
	"X-Frame-Options":        {"SAMEORIGIN"},
	"Referrer-Policy":        {"same-origin"},
	"Permissions-Policy":     {"camera=(), microphone=(), geolocation=()"},
}

func secure(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		maps.Copy(c.Response().Header(), securityHeaders)
		return next(c)
	}
}
