// Starts the page. Each module below attaches itself to its own part of it.

import "./controls.js";
import "./keys.js";
import "./offers.js";
import "./overview.js";
import "./panel.js";
import "./pointer.js";
import "./roll.js";

import { board } from "./board.js";
import { refresh } from "./corrections.js";
import { byId, toast } from "./dom.js";
import { updateLanes } from "./lanes.js";
import { live } from "./resources.js";
import { announce, set } from "./state.js";
import { fit } from "./view.js";

const FIRST_SECONDS = 20;

addEventListener("unhandledrejection", (event) => toast(event.reason.message, { error: true }));
if (live) addEventListener("focus", refresh);
document.body.classList.toggle("is-live", live && board.transcribed);
document.body.classList.toggle("has-notes", board.transcribed);

updateLanes(Object.keys(board.kinds));
fit(FIRST_SECONDS);
set({
  backdrop: byId("backdrop").value,
  hear: board.sound ? "recording" : "notes",
  loop: null,
  rejected: false,
  selection: null,
});
announce("board", "review");
