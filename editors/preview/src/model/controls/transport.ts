import { button, element, setText, whenChanged } from "../../shared/dom";
import { icon } from "../../shared/icons";
import type { Control, Controlled } from "./control";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];

/** The bar under the picture: sequence, play, time and speed. */
export function transport({ player, viewport }: Controlled): Control {
  const play = button("Play", "", player.toggle.bind(player), "Space");
  const repeat = button("Repeat", icon("repeat"), player.toggleRepeats.bind(player), "R");
  const sequences = element("select", { ariaLabel: "Sequence", title: "Sequence ([ and ])", className: "sequences" });
  sequences.onchange = () => {
    player.choose(sequences.value ? Number(sequences.value) : null);
  };
  const slider = element("input", { type: "range", ariaLabel: "Time" });
  slider.oninput = () => {
    player.seek(slider.valueAsNumber);
  };
  const time = element("span", { className: "time", title: "The time on the model's timeline, in milliseconds" });
  const speedOptions = SPEEDS.map((speed) => new Option(`${speed}×`, String(speed), speed === 1, speed === 1));
  const speed = element("select", { ariaLabel: "Speed", title: "Speed" }, speedOptions);
  speed.onchange = () => {
    player.speed = Number(speed.value);
  };

  const showNames = whenChanged((names: string[]) => {
    const options = names.map((name, index) => new Option(name || `Sequence ${index}`, String(index)));
    sequences.replaceChildren(...options, new Option("No sequence", ""));
  });
  // Only a change is written, or playing would fight the user for a list that is open.
  const showChosen = whenChanged(([sequence]: [number | null, string[]]) => {
    sequences.value = String(sequence ?? "");
  });
  const showState = whenChanged(([playing, repeats, start, end]: [boolean, boolean, number, number]) => {
    play.ariaLabel = playing ? "Pause" : "Play";
    play.title = `${play.ariaLabel} (Space)`;
    play.replaceChildren(icon(playing ? "pause" : "play"));
    repeat.ariaPressed = String(repeats);
    Object.assign(slider, { min: start, max: end, disabled: start === end });
    time.style.minWidth = `${String(end).length}ch`;
  });

  return {
    root: element("div", { className: "transport" }, [
      element("div", { className: "scrubber" }, [play, slider, time]),
      element("div", { className: "choices" }, [sequences, speed, repeat]),
    ]),
    refresh() {
      const { moment } = player;
      const names = viewport.figure.scene.sequences.map(({ name }) => name);
      showNames(names);
      showChosen([moment.sequence, names]);
      showState([player.playing, player.repeats, moment.start, moment.end]);
      slider.valueAsNumber = moment.time;
      slider.style.setProperty("--played", String((moment.time - moment.start) / (moment.end - moment.start || 1)));
      setText(time, String(Math.round(moment.time)));
    },
  };
}
