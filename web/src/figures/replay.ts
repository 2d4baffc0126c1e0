/** Recorded pictures of episodes in a world that cannot run here. */
import { Clock } from "../clock";
import { button, choice, row } from "../controls";
import { defineFigure, element, stage } from "../dom";
import { fetchBytes } from "../fetch";

const LINGER = 2; // s on the last picture, before it starts again

interface Film {
  course: number;
  fps: number;
  steps: number[];
  rewards: number[];
  pictures: string;
  starts: number[];
}

defineFigure<{ films: Film[] }>("replay", async (root, { films }) => {
  const reels = await Promise.all(films.map((film) => fetchBytes(film.pictures)));
  const canvas = stage("A recording of the champion");
  const progress = element("progress", { ariaLabel: "Progress through the recording" });
  const status = element("span", { className: "status" });
  let [chosen, seconds] = [0, 0];

  async function show(): Promise<void> {
    const { fps, steps, rewards, starts } = films[chosen];
    if (seconds > steps.length / fps + LINGER) seconds = 0;
    const frame = Math.min(Math.floor(seconds * fps), steps.length - 1);
    const file = new Blob([reels[chosen].slice(starts[frame], starts[frame + 1])]);
    const picture = await createImageBitmap(file);
    Object.assign(canvas, { width: picture.width, height: picture.height });
    canvas.style.setProperty("--aspect", String(picture.width / picture.height));
    canvas.getContext("2d")?.drawImage(picture, 0, 0);
    picture.close();
    Object.assign(progress, { max: steps.length - 1, value: frame });
    status.textContent = `step ${steps[frame]}, reward ${rewards[frame]}`;
  }

  const pace = Math.max(...films.map((film) => film.fps));
  const clock = new Clock(canvas, pace, (due) => {
    seconds += due / pace;
    return show();
  });
  const start = (film: number) => {
    [chosen, seconds] = [film, 0];
    clock.repaint();
  };
  const courses = films.map((film, place): [string, number] => [String(film.course), place]);
  const restart = button("Restart", () => start(chosen));
  await show();
  root.append(
    element("div", { className: "course" }, canvas, progress),
    row(...clock.controls([0.25, 1, 4]), restart, choice("Course", courses, 0, start), status),
  );
});
