/** Live models that each fly a flock from one start, with a round of listening made deaf. */
import { Clock } from "../clock";
import { button, choice, row } from "../controls";
import { defineFigure, element } from "../dom";
import { Panel } from "../flock/panel";
import { Flock, Sky, type SkyConfig } from "../flock/sky";
import { Bars } from "../inside/bars";
import { Network, type NetworkConfig } from "../network";

interface Model {
  title: string;
  network: NetworkConfig;
  /** With no round deaf, and then with each. */
  deaf: { kept: Record<string, number | null>; fit_r2: number | null }[];
}

interface Quiz {
  spared: number[]; // the rounds whose loss does the least harm
  answer: string;
}

defineFigure<{ sky: SkyConfig; models: Model[]; quiz: Quiz | null }>(
  "inside-deafen",
  async (root, { sky: skyConfig, models, quiz }) => {
    const sky = await Sky.load(skyConfig);
    const rounds = Array.from(models[0].deaf.slice(1), (_, place) => place + 1);
    const flights = await Promise.all(models.map((model) => flight(sky, model)));
    let [deaf, course, begun] = [0, 0, -1];

    const clock = new Clock(root, skyConfig.fps, async (ticks) => {
      if (begun !== course) for (const { flock } of flights) flock.begin(course);
      begun = course;
      const mask = Float32Array.from(rounds, (round) => Number(round === deaf));
      for (const { flock, network, show } of flights) {
        for (let tick = 0; tick < ticks; tick++) {
          flock.steer((await network.run({ birds: flock.states(), deaf: mask })).change);
        }
        show(deaf);
      }
    });

    const options = rounds.map((round): [string, number] => [`round ${round}`, round]);
    const which = choice("Deaf", [["none", 0], ...options], deaf, (round) => {
      deaf = round;
      clock.repaint();
    });
    const again = button("New start", () => {
      course++;
      clock.repaint();
    });
    const controls = row(which, ...clock.controls([1, 4]), again);
    if (flights.length > 1) {
      const cells = flights.map(({ panel, kept }) => element("div", {}, panel.root, kept));
      root.append(controls, element("div", { className: "seeds" }, ...cells));
      return;
    }
    const select = which.querySelector("select") as HTMLSelectElement;
    const deafen = (round: number) => {
      select.selectedIndex = round;
      select.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const [{ panel, kept }] = flights;
    const beside = element("div", {}, quiz ? ask(quiz, rounds, deafen) : "", controls, kept);
    root.append(element("div", { className: "beside" }, panel.root, beside));
  },
);

async function flight(sky: Sky, model: Model) {
  const { rules, birds } = sky.config;
  const network = await Network.load(model.network);
  const flock = new Flock(sky, birds);
  const panel = new Panel(model.title, sky.config, () => {});
  const bars = new Bars(rules);
  const fit = element("div", { className: "sky-figures" });
  function show(deaf: number): void {
    const { kept, fit_r2 } = model.deaf[deaf];
    flock.feel();
    panel.paint(flock, 0);
    bars.set(rules.map(({ name }) => kept[name]));
    fit.textContent = `The fit's R² is ${fit_r2?.toFixed(2) ?? "unknown"}`;
  }
  return { flock, network, panel, show, kept: element("div", {}, bars.root, fit) };
}

/** The guess is tried at once, and the answer appears only after it. */
function ask({ spared, answer }: Quiz, rounds: number[], deafen: (round: number) => void): Node {
  const reply = element("p", { role: "status" });
  const guesses = rounds.map((round) =>
    button(`Round ${round}`, () => {
      const mark = spared.includes(round) ? "Right." : "Not in this model.";
      const tie = spared.length === rounds.length;
      reply.textContent ||= `${tie ? "There is little in it." : mark} ${answer}`;
      deafen(round);
    }),
  );
  const question = element("p", {}, "Which round can it lose, and best keep its birds together?");
  return element("div", { className: "quiz" }, question, row(...guesses), reply);
}
