// Package labpage turns the lab's runs into a page, and into files to download.
package labpage

import (
	"net/url"
	"strconv"
	"strings"

	"retroprop/internal/example"
	"retroprop/internal/french"
	"retroprop/internal/lab"
	"retroprop/internal/mistake"
	"retroprop/internal/nn"
	"retroprop/internal/param"
	"retroprop/internal/sheet"
)

const (
	datasetKey     = "dataset"
	defaultDataset = "spirals"
	noMistake      = "none"
)

// recommended gives the defaults for a data set. Links leave them out, so they never change.
func recommended(dataset string) lab.Settings {
	s := lab.Settings{Dataset: dataset, Hidden: 8, Activation: nn.Tanh.Name, Init: lab.Xavier, Rate: 0.1, Batch: 10, Epochs: 100, Shuffle: true, Seed: 1}
	switch dataset {
	case "spirals":
		s.Epochs = 80
	case "blobs":
		s.Hidden, s.Rate, s.Epochs = 0, 0.05, 40
	case "moons", "xor":
		s.Hidden, s.Epochs = 6, 80
	case "iris", "iris-2d", "penguins", "penguins-2d":
		s.Hidden, s.Init, s.Rate = 0, lab.Zeros, 0.5
	case "digits":
		s.Hidden, s.Activation, s.Rate, s.Batch = 32, nn.Sigmoid.Name, 0.5, 32
	case "mnist":
		s.Hidden, s.Activation, s.Rate, s.Batch, s.Epochs = 100, nn.Sigmoid.Name, 1, 100, 10
	default:
		s.Batch, s.Epochs = 32, 50
	}
	return s
}

func flag(on bool) string {
	if on {
		return "1"
	}
	return "0"
}

// readSettings reads the settings of a run. The keys are those of /api/v1/train.
func readSettings(form *param.Form, dataset string) lab.Settings {
	s := recommended(dataset)
	stops := func(values ...float64) sheet.Track { return sheet.Track{Stops: values} }

	s.Hidden = form.Int(param.Spec{Key: "hidden", Label: "Unités cachées (0 : régression logistique)", Name: "Unités cachées",
		Track: stops(0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 100, 200)}, 0, lab.MostHidden, s.Hidden)
	s.Activation = form.Word(example.ActivationSpec(), s.Activation)
	s.Init = form.Word(param.Spec{Key: "init", Label: "Poids de départ", Style: sheet.Segments, Options: []sheet.Option{
		{Value: lab.Xavier, Label: "Xavier"}, {Value: lab.Normal, Label: "gaussiens"}, {Value: lab.Zeros, Label: "nuls"},
	}}, s.Init)
	s.Rate = form.Number(example.RateSpec("rate"), s.Rate)
	s.Batch = form.Int(param.Spec{Key: "batch", Label: "Taille du lot", Track: stops(1, 2, 5, 10, 20, 32, 50, 64, 100, 200, 500, 1000)}, 1, lab.MostBatch, s.Batch)
	s.Epochs = form.Int(param.Spec{Key: "epochs", Label: "Époques", Track: stops(1, 2, 5, 10, 20, 40, 50, 80, 100, 160, 200, 300, 500, 1000)}, 1, lab.MostEpochs, s.Epochs)
	s.Shuffle = form.Word(param.Spec{Key: "shuffle", Label: "Mélanger les exemples", Style: sheet.Segments,
		Options: []sheet.Option{{Value: "1", Label: "oui"}, {Value: "0", Label: "non"}}}, flag(s.Shuffle)) == "1"
	s.Seed = form.Int(param.Spec{Key: "seed", Label: "Graine", Style: sheet.Grid, Track: sheet.Track{Step: 1}}, 0, lab.MostSeed, s.Seed)

	mistakes := []sheet.Option{{Value: noMistake, Label: "Aucune"}}
	for _, m := range mistake.Trainable() {
		mistakes = append(mistakes, sheet.Option{Value: m.ID, Label: m.Name})
	}
	if id := form.Word(param.Spec{Key: "mistake", Label: "Faute volontaire", Style: sheet.Menus, Options: mistakes}, noMistake); id != noMistake {
		s.Mistake = id
	}
	return s
}

// A trait is one setting, as a link writes it and as a legend says it.
type trait struct{ key, value, words string }

func traits(s lab.Settings) []trait {
	hidden := french.Count(s.Hidden, "unité")
	if s.Hidden == 0 {
		hidden = "sans couche cachée"
	}
	fault := trait{"mistake", noMistake, "formules justes"}
	if m, faulty := mistake.Named(s.Mistake); faulty {
		fault.value, fault.words = m.ID, "faute\u00a0: "+lowerFirst(m.Name)
	}
	return []trait{
		{"hidden", strconv.Itoa(s.Hidden), hidden},
		{"activation", s.Activation, map[string]string{nn.Sigmoid.Name: "sigmoïde", nn.Tanh.Name: "tanh", nn.ReLU.Name: "ReLU"}[s.Activation]},
		{"init", s.Init, map[string]string{lab.Xavier: "départ Xavier", lab.Normal: "départ gaussien", lab.Zeros: "départ à zéro"}[s.Init]},
		{"rate", french.ForLink(s.Rate), "η\u00a0=\u00a0" + french.Short(s.Rate, 5)},
		{"batch", strconv.Itoa(s.Batch), "lots de\u00a0" + french.Int(s.Batch)},
		{"shuffle", flag(s.Shuffle), map[bool]string{true: "avec mélange", false: "sans mélange"}[s.Shuffle]},
		{"seed", strconv.Itoa(s.Seed), "graine\u00a0" + strconv.Itoa(s.Seed)},
		fault,
	}
}

func lowerFirst(name string) string {
	if name[0] == 'L' { // an article; « W » keeps its capital
		return "l" + name[1:]
	}
	return name
}

// pinned writes a run to compare with, as what differs from the data set's defaults, such as « rate:1,hidden:4 ».
// It shares the data set and the number of epochs of the main run.
func pinned(s lab.Settings) string {
	var parts []string
	usual := traits(recommended(s.Dataset))
	for at, t := range traits(s) {
		if t.value != usual[at].value || t.key == "rate" { // the rate keeps it from being empty
			parts = append(parts, t.key+":"+t.value)
		}
	}
	return strings.Join(parts, ",")
}

func readPinned(text string, main lab.Settings) (s lab.Settings, valid bool) {
	query := url.Values{}
	param.Assign(query, strings.ReplaceAll(text, ":", "="))
	form := param.NewForm(query)
	s = readSettings(form, main.Dataset)
	s.Epochs = main.Epochs
	for key := range query {
		if entry := form.Entry(key); entry == nil || entry.Control.Fault != "" {
			return s, false
		}
	}
	return s, len(query) > 0
}
