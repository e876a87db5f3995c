// Package lesson turns a folder of Markdown files into a checked course, and a chapter into a page
// on the reader's numbers. The file format is described in docs/lessons.md.
package lesson

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"

	"retroprop/internal/sheet"
	"retroprop/internal/tex"
)

const (
	language = "fr"
	homeFile = "accueil.md"
)

var chapterFile = regexp.MustCompile(`^\d+-([a-z0-9-]+)\.md$`)

// A Course is the home page and the chapters, in the order of their file names.
type Course struct {
	Home     *Chapter
	Chapters []*Chapter
}

// A Fault is a mistake in a lesson file. Its message is French, for the lecturer who wrote the file.
type Fault struct {
	File    string
	Line    int
	Message string
}

func (f Fault) Error() string { return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Message) }

// Load reads the lessons of a folder laid out like content/. The error joins every Fault found.
func Load(content fs.FS) (*Course, error) {
	files, err := fs.Glob(content, language+"/*.md")
	if err != nil {
		return nil, err
	}
	course := &Course{}
	var faults []error
	for _, file := range files {
		source, err := fs.ReadFile(content, file)
		if err != nil {
			return nil, err
		}
		chapter, err := parseChapter(file, source)
		faults = append(faults, err, course.add(chapter))
	}
	if course.Home == nil {
		faults = append(faults, Fault{path.Join(language, homeFile), 1, "ce fichier manque"})
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return course, nil
}

func (c *Course) add(chapter *Chapter) error {
	name := path.Base(chapter.file)
	if name == homeFile {
		c.Home = chapter
		return nil
	}
	match := chapterFile.FindStringSubmatch(name)
	if match == nil {
		return Fault{chapter.file, 1, "le nom du fichier doit être de la forme 01-mon-chapitre.md"}
	}
	if twin, taken := c.Chapter(match[1]); taken {
		return Fault{chapter.file, 1, "ce chapitre a la même adresse que " + twin.file}
	}
	chapter.Slug = match[1]
	c.Chapters = append(c.Chapters, chapter)
	return nil
}

// Chapter finds a chapter by its slug.
func (c *Course) Chapter(slug string) (*Chapter, bool) {
	for _, chapter := range c.Chapters {
		if chapter.Slug == slug {
			return chapter, true
		}
	}
	return nil, false
}

// Contents lists the headings of the chapters.
func (c *Course) Contents() []sheet.Heading {
	headings := make([]sheet.Heading, len(c.Chapters))
	for at, chapter := range c.Chapters {
		headings[at] = chapter.Heading
	}
	return headings
}

// CheckTeX typesets every formula of the lessons. Load does not, because that takes seconds.
func (c *Course) CheckTeX(typesetter *tex.Typesetter) error {
	var faults []error
	for _, chapter := range append([]*Chapter{c.Home}, c.Chapters...) {
		for _, f := range chapter.formulas {
			if _, err := typesetter.Typeset(f.source); err != nil {
				faults = append(faults, Fault{chapter.file, f.line, "formule incorrecte : " + err.Error()})
			}
		}
	}
	return errors.Join(faults...)
}
