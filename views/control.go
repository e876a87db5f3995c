package views

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"retroprop/internal/french"
	"retroprop/internal/sheet"
)

func styleClass(style sheet.Style) string {
	return [...]string{sheet.Sliders: "sliders", sheet.Grid: "grid", sheet.Segments: "choice", sheet.Menus: "menus", sheet.Stepper: "size"}[style]
}

func fieldID(c sheet.Control, at int) string { return "field-" + c.Key + "-" + strconv.Itoa(at+1) }

func faultID(c sheet.Control) string { return "fault-" + c.Key }

func fieldName(c sheet.Control, at int) string {
	switch {
	case len(c.Fields) == 1:
		return c.Name
	case c.Rows == 1 || c.Cols == 1:
		return c.Name + ", case " + strconv.Itoa(at+1)
	}
	return c.Name + ", ligne " + strconv.Itoa(at/c.Cols+1) + ", colonne " + strconv.Itoa(at%c.Cols+1)
}

func attribute(key string, value any) templ.KeyValue[string, any] { return templ.KV(key, value) }

func fieldAttributes(c sheet.Control, at int) templ.OrderedAttributes {
	attributes := templ.OrderedAttributes{attribute("id", fieldID(c, at)), attribute("name", c.Key), attribute("aria-label", fieldName(c, at))}
	if c.Fields[at].Invalid {
		attributes = append(attributes, attribute("aria-invalid", "true"), attribute("aria-describedby", faultID(c)))
	}
	return attributes
}

// optionsFor adds an invalid value to the options, so that the form does not drop it in silence.
func optionsFor(c sheet.Control, field sheet.Field) []sheet.Option {
	if slices.ContainsFunc(c.Options, func(o sheet.Option) bool { return o.Value == field.Text }) {
		return c.Options
	}
	return append(slices.Clip(c.Options), sheet.Option{Value: field.Text, Label: "?"})
}

func plain(v float64) string { return french.ForLink(v) }

func trackAttributes(track sheet.Track) templ.OrderedAttributes {
	return templ.OrderedAttributes{attribute("data-min", plain(track.Min)), attribute("data-max", plain(track.Max)), attribute("data-step", plain(track.Step))}
}

// sliderAttributes places a slider. One with stops slides over their positions in the list.
func sliderAttributes(track sheet.Track, value float64) templ.OrderedAttributes {
	var attributes templ.OrderedAttributes
	if len(track.Stops) > 0 {
		texts, nearest := make([]string, len(track.Stops)), 0
		for at, stop := range track.Stops {
			texts[at] = french.ForField(plain(stop))
			if math.Abs(math.Log(stop/value)) < math.Abs(math.Log(track.Stops[nearest]/value)) {
				nearest = at
			}
		}
		attributes = append(attributes, attribute("data-stops", strings.Join(texts, " ")))
		track, value = sheet.Track{Max: float64(len(texts) - 1), Step: 1}, float64(nearest)
	}
	return append(attributes,
		attribute("min", plain(track.Min)), attribute("max", plain(track.Max)), attribute("step", plain(track.Step)), attribute("value", plain(value)))
}
