import { createPlayer } from "rigstream";
import { distinctUntilChanged, map } from "rxjs";
import { rig } from "./walker.js";

for (const lamp of document.querySelectorAll("input")) {
  rig
    .node(lamp.id)
    .pipe(
      map(({ position }) => position[1] < 4),
      distinctUntilChanged(),
    )
    .subscribe((isDown) => (lamp.checked = isDown));
}
createPlayer(rig).play();
