// Everything here is an enhancement: the forms also work without it. No mathematics is done in the browser.
import { followAddress } from "./address.js";
import { enableAnnouncements } from "./announce.js";
import { enableAnswers } from "./answers.js";
import { enableCard } from "./card.js";
import { enableCells } from "./cells.js";
import { enableDeck } from "./deck.js";
import { enableDialog } from "./dialog.js";
import { enableFrames } from "./frames.js";
import { enableLiveUpdates } from "./live.js";
import { enablePlayer } from "./player.js";
import { enableProgress } from "./progress.js";
import { enableScenes } from "./scenes.js";
import { enableSliders } from "./sliders.js";
import { enablePlayback } from "./stepper.js";
import { enableTools } from "./tools.js";

/** @param {HTMLFormElement} form */
function enhance(form) {
  enableSliders(form);
  enableCard(form);
  enableScenes(form);
  enableCells(form);
  enablePlayback(form);
  enableLiveUpdates(form, followAddress(form));
  enablePlayer(form);
  enableAnswers(form);
  enableAnnouncements(form);
  if (form.matches(".deck")) enableDeck(form, openDeck);
}

let opening = false;

/**
 * Replaces the slides without loading a page, which would end full screen.
 * @param {string} address
 */
async function openDeck(address) {
  if (opening) return;
  opening = true;
  const html = await fetch(address).then(
    (reply) => reply.text(),
    () => "",
  );
  opening = false;
  const page = new DOMParser().parseFromString(html, "text/html");
  const fresh = page.forms.namedItem("numbers");
  document.getElementById("offline")?.toggleAttribute("hidden", fresh !== null);
  if (!fresh) return;
  document.forms.namedItem("numbers")?.replaceWith(fresh);
  document.title = page.title;
  history.replaceState(null, "", address);
  enhance(fresh);
}

const form = document.forms.namedItem("numbers");
if (form) enhance(form);
enableFrames(form);
enableProgress(form);
enableTools();
enableDialog();
