package server

import (
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"net/http"
	"path"

	"github.com/labstack/echo/v4"
)

// assets serves the static files under a hash of them all, so that browsers can keep them for good
// while the files still refer to each other by their plain names.
type assets struct {
	version, prefix string
	files           map[string][]byte
}

const svgType = "image/svg+xml"

// contentTypes does not rely on package mime, whose answers depend on the machine.
var contentTypes = map[string]string{
	".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8",
	".svg": svgType, ".woff2": "font/woff2", "": "text/plain; charset=utf-8",
}

func loadAssets(folder fs.FS) (*assets, error) {
	a, hash := &assets{files: map[string][]byte{}}, sha256.New()
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		a.files[name], err = fs.ReadFile(folder, name)
		hash.Write([]byte(name))
		hash.Write(a.files[name])
		return err
	})
	a.version = hex.EncodeToString(hash.Sum(nil)[:6])
	a.prefix = "/static/" + a.version + "/"
	return a, err
}

func (a *assets) serve(c echo.Context) error {
	name := c.Param("*")
	data, ok := a.files[name]
	if !ok {
		return echo.ErrNotFound
	}
	// A page from before an upgrade still gets its files, but they must not be kept under the old hash.
	if c.Param("version") == a.version {
		c.Response().Header().Set(echo.HeaderCacheControl, "public, max-age=31536000, immutable")
	}
	return c.Blob(http.StatusOK, contentTypes[path.Ext(name)], data)
}
