package labpage

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"retroprop/internal/dataset"
	"retroprop/internal/french"
	"retroprop/internal/lab"
	"retroprop/internal/param"
	"retroprop/internal/sheet"
)

const (
	retryDelay   = 3 * time.Second
	figurePrefix = "labo-"
)

// Page computes the lab for a query. A run that is refused gives a page that says why.
func Page(ctx context.Context, l *lab.Lab, query url.Values, update bool) (sheet.Page, error) {
	p := readPlan(query)
	page := sheet.Page{
		Heading: sheet.Heading{Address: sheet.LabPath, Title: "Le labo", Summary: "Les formules du cours apprennent pour de bon, sur des points, des fleurs, des chiffres manuscrits ou votre propre fichier."},
		Card:    p.card(),
	}

	v, err := view(ctx, l, p, query, update)
	refusal, refused := errors.AsType[french.Refusal](err)
	if err != nil && !refused {
		return page, err
	}

	// Every figure is always there, even empty, so that an update can fill it.
	var player, results, closeUp, diagnosis, comparison, followUp []sheet.Panel
	var carried, position []sheet.Value
	if refused {
		player = refusedPlayer(refusal)
		for _, key := range []string{atKey, playKey, runKey} { // she keeps her place
			if query.Has(key) {
				carried = append(carried, sheet.Value{Key: key, Text: query.Get(key)})
			}
		}
		page.Refresh = refusal == lab.ErrFull
	} else {
		controls := v.player()
		player, carried, page.Refresh = []sheet.Panel{controls}, v.fields(), controls.Tick != ""
		results, closeUp, diagnosis, comparison, followUp = v.results(), v.closeUp(), v.diagnosis(), v.comparison(), v.followUp()
		if epochs := v.epochs(0); controls.Tick == "" && len(epochs) > 0 {
			page.Result = "Époque " + french.Int(len(epochs)-1) + "\u00a0: " + percent(epochs[len(epochs)-1].TestAccuracy) + " de réussite en test."
		}
		if !v.playing && !v.finished() {
			position = []sheet.Value{{Key: atKey, Text: strconv.Itoa(v.asked)}}
		}
	}
	figure := func(name string, panels []sheet.Panel) sheet.Block {
		return sheet.Figure{ID: figurePrefix + name, Panels: panels, Decimals: 2}
	}
	page.Blocks = []sheet.Block{
		figure("donnees", p.data(l.Library, v.progress)), figure("lecture", player), figure("resultats", results),
		figure("comparer", comparison), figure("images", closeUp), figure("mesures", diagnosis), figure("suite", followUp),
	}

	p.form.Complete(&page)
	if p.refused > 0 {
		page.Notices = append(page.Notices, sheet.Note{Kind: sheet.Warning, Text: sheet.Say("Ce lien contient une comparaison illisible, ou plus de trois comparaisons : celles qui ne conviennent pas sont ignorées.")})
	}
	page.Carried = slices.Concat(page.Carried, p.pinValues(), carried)
	page.Query, page.CarryQuery = p.query(position...), ""
	return page, nil
}

// HoldAtStart pauses a run on the untrained network, unless the query says where it is.
func HoldAtStart(query url.Values) {
	if !query.Has(atKey) {
		query.Set(atKey, "0")
	}
}

// Project turns the lab's page into slides. The script skips those that a run leaves empty.
func Project(page sheet.Page) sheet.Page {
	figures := map[string]sheet.Block{}
	for _, block := range page.Blocks {
		figures[strings.TrimPrefix(block.(sheet.Figure).ID, figurePrefix)] = block
	}
	page.Drawer = []sheet.Block{figures["donnees"], figures["comparer"]}
	page.Blocks = slices.Clone(page.Drawer)
	page.AddSlide(sheet.Words("Le réseau apprend"), figures["lecture"], figures["resultats"])
	page.AddSlide(sheet.Words("Ce qu’il a appris"), figures["images"])
	page.AddSlide(sheet.Words("Les mesures"), figures["mesures"])
	return page
}

func refusedPlayer(refusal french.Refusal) []sheet.Panel {
	note := sheet.Note{Kind: sheet.Warning, Text: sheet.Words(refusal.Error())}
	switch refusal {
	case lab.ErrFull:
		return []sheet.Panel{sheet.Player{Status: "en attente d’une place", Tick: "retry", Delay: retryDelay}, note}
	case dataset.ErrExpired:
		note.Buttons = []sheet.Button{{Label: "Envoyer un fichier", Href: sheet.UploadPath}}
	}
	return []sheet.Panel{note}
}

func opening(label, query string) sheet.Button {
	return sheet.Button{Label: label, Action: openAction + ":" + query, Replaces: true}
}

func (p plan) card() *sheet.Card {
	control := func(key string) sheet.Panel { return p.form.Entry(key).Control }
	network := []sheet.Panel{control("hidden"), control("activation")}
	if p.main.Hidden == 0 {
		network = network[:1]
	}
	return &sheet.Card{
		Title:   "Réglages",
		Summary: sheet.Say("#", traits(p.main)[0].words),
		Panels: append(network,
			control("rate"), control("batch"), control("epochs"), control("init"),
			sheet.Group{Panels: []sheet.Panel{control("shuffle"), control("seed")}}, control("mistake"),
			sheet.Buttons{Label: "Le TP classique sur MNIST", Buttons: []sheet.Button{
				opening("Régression logistique", "start&dataset=mnist&hidden=0&init=zeros&rate=0.1&epochs=20&shuffle=0"),
				opening("100 unités cachées", "start&dataset=mnist"),
			}},
		),
	}
}

// data offers the data sets, and describes the chosen one.
func (p plan) data(library *dataset.Library, progress []lab.Progress) []sheet.Panel {
	var choices sheet.Buttons
	for _, b := range library.Builtins {
		button := opening(b.Title, datasetKey+"="+b.Name)
		button.Current = b.Name == p.main.Dataset
		choices.Buttons = append(choices.Buttons, button)
	}
	own := sheet.Button{Label: "Votre fichier…", Href: sheet.UploadPath}
	builtin, isBuiltin := library.Builtin(p.main.Dataset)
	about := french.Typeset(builtin.About)
	if !isBuiltin && len(progress) > 0 {
		own.Href, own.Current = sheet.UploadPath+"?"+param.Encode([]sheet.Value{{Key: "id", Text: p.main.Dataset}}), true
		about = "Votre fichier, gardé en mémoire deux heures au plus après son dernier usage."
	}
	choices.Buttons = append(choices.Buttons, own)
	if len(progress) == 0 {
		return []sheet.Panel{choices}
	}

	set := progress[0].Set
	text := sheet.Say("# # pour s’entraîner, # pour tester ; # et #.", about,
		french.Count(set.Train.Len(), "exemple"), french.Int(set.Test.Len()), french.Count(set.Inputs, "entrée"), french.Count(len(set.Classes), "classe"))
	if set.Side == 0 {
		text = append(text, sheet.Say(" Les entrées sont centrées et réduites.")...)
	}
	if builtin.Credit != "" {
		text = append(text, sheet.Say(" Source : #", builtin.Credit)...)
	}
	return []sheet.Panel{choices, sheet.Note{Kind: sheet.Remark, Text: text}}
}

func (v viewing) comparison() []sheet.Panel {
	p, names := v.plan, v.names()
	intro := sheet.Note{
		Kind: sheet.Remark, Text: sheet.Say("Gardez ces réglages, puis changez-en un : les courbes se superposent, jusqu’à quatre."),
		Buttons: []sheet.Button{{Label: "Garder pour comparer", Action: pinAction, Disabled: len(p.pins) == mostRuns-1 || slices.Contains(p.pins, p.main)}},
	}
	panels := []sheet.Panel{intro}
	for _, s := range p.pins {
		text := sheet.Say("Un essai gardé n’est pas dessiné, car il y a déjà quatre courbes.")
		switch run := p.runOf(s); {
		case run == 0:
			text = sheet.Say("Vos réglages actuels sont gardés. Changez-en un.")
		case run > 0 && len(v.epochs(run)) > 0:
			last := v.epochs(run)[len(v.epochs(run))-1]
			text = sheet.Say("Essai gardé (#) : # de réussite en test, pour un coût de #.", names[run], percent(last.TestAccuracy), french.Format(last.TestLoss, 4))
		case run > 0:
			text = sheet.Say("Essai gardé (#) : pas encore calculé.", names[run])
		}
		panels = append(panels, sheet.Note{
			Kind: sheet.Remark, Text: text,
			Buttons: []sheet.Button{{Label: "Retirer", Action: unpinAction + ":" + pinned(s)}},
		})
	}
	scene := func(label, query string) sheet.Button {
		button := opening(label, query)
		button.Anchor = "labo-donnees"
		return button
	}
	return append(panels, sheet.Buttons{Label: "Comparaisons toutes prêtes", Buttons: []sheet.Button{
		scene("Quatre valeurs du pas", "compare=rate:0.01&compare=rate:0.7&compare=rate:3"),
		scene("Trois départs", "compare=init:normal&compare=init:zeros"),
		scene("Quatre largeurs", "compare=hidden:0&compare=hidden:3&compare=hidden:32"),
		scene("Le signe inversé", "dataset=blobs&mistake=sign&scale=log"),
	}})
}
