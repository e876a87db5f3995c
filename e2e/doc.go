// Package e2e holds journeys through the site in a real browser.
package e2e
