// The app: the canvas, and the controls around it.

import { SketchCanvas } from "../canvas/canvas.js";
import { addFiles } from "./files.js";
import { addIcons } from "./icons.js";
import { addInspector } from "./inspector.js";
import { addKeys } from "./keys.js";
import { anchorMenus, byId } from "./page.js";
import { addProblems } from "./problems.js";
import { addSelectionBar } from "./selection-bar.js";
import { addSettings } from "./settings.js";
import { addSimulation } from "./simulation.js";
import { addStatus } from "./status.js";
import { addStencil } from "./stencil.js";
import { addTeaching } from "./teach.js";
import { addToolbar } from "./toolbar.js";
import { addWelcome } from "./welcome.js";

export const canvas = new SketchCanvas(byId("canvas"));

canvas.viewport.insets = () => {
  const [page, side] = [canvas.element, byId("side")].map((element) => element.getBoundingClientRect());
  const docked = side.top - page.top > page.height / 3;
  if (docked) return [64, 0, 0, page.bottom - side.top];
  return [64, 0, side.height > 60 ? page.right - side.left : 0, 30];
};

addIcons();
anchorMenus();
for (const add of [
  addFiles,
  addInspector,
  addKeys,
  addProblems,
  addSelectionBar,
  addSettings,
  addSimulation,
  addStatus,
  addStencil,
  addTeaching,
  addToolbar,
  addWelcome,
])
  add(canvas);
