// Everything here is an enhancement: the forms also work without it. No mathematics is done in the browser.
import { followAddress } from "./address.js";
import { enableAnswers } from "./answers.js";
import { enableCard } from "./card.js";
import { enableCells } from "./cells.js";
import { enableLiveUpdates } from "./live.js";
import { enablePlayer } from "./player.js";
import { enableProgress } from "./progress.js";
import { enableScenes } from "./scenes.js";
import { enableSliders } from "./sliders.js";
import { enablePlayback } from "./stepper.js";
import { enableTools } from "./tools.js";

const form = document.forms.namedItem("numbers");
if (form) {
  enableSliders(form);
  enableCard(form);
  enableScenes(form);
  enableCells(form);
  enablePlayback(form);
  enableLiveUpdates(form, followAddress(form));
  enablePlayer(form);
  enableAnswers(form);
}
enableProgress(form);
enableTools();
