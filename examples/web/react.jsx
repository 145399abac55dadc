import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { useStream } from "rigstream/react";
import { rig } from "./walker.js";

/** It renders only when its own bone's height changes. */
function Height({ bone }) {
  const height = useStream(rig.bone(bone), ({ tail }) => tail[1].toFixed(1));
  return (
    <li>
      {bone}: {height} cm
    </li>
  );
}

function Time() {
  const time = useStream(rig.time);
  return (
    <label>
      Time{" "}
      <input
        type="range"
        max="6"
        step="0.01"
        value={time}
        onChange={({ target }) => rig.time.set(target.valueAsNumber)}
      />
    </label>
  );
}

function Page() {
  const raise = () => rig.node("LeftArm").set({ rotation: 120 });
  return (
    <>
      <Time /> <button onClick={raise}>Raise the left arm</button>
      <ul>
        {["Head", "LeftHand", "RightHand", "LeftFoot", "RightFoot"].map((bone) => (
          <Height key={bone} bone={bone} />
        ))}
      </ul>
    </>
  );
}

createRoot(document.querySelector("main")).render(
  <StrictMode>
    <Page />
  </StrictMode>,
);
