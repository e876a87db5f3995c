// Everything here is an enhancement: the forms also work without it. No mathematics is done in the browser.
import { followAddress } from "./address.js";
import { enableCard } from "./card.js";
import { enableCells } from "./cells.js";
import { enableLiveUpdates } from "./live.js";
import { enablePlayer } from "./player.js";
import { enableScenes } from "./scenes.js";
import { enableSliders } from "./sliders.js";
import { enablePlayback } from "./stepper.js";

const form = document.forms.namedItem("numbers");
if (form) {
  enableSliders(form);
  enableCard(form);
  enableScenes(form);
  enableCells(form);
  enablePlayback(form);
  enableLiveUpdates(form, followAddress(form));
  enablePlayer(form);
}
