/** A person, or the bot, in a dream, with the real game as a ghost. */
import { Clock } from "../clock";
import { button, row, slider } from "../controls";
import { defineFigure, element, stage } from "../dom";
import { Dream, type DreamConfig } from "../dreaming";
import { type EngineConfig, loadEngine } from "../engine";
import { Keys } from "../keys";
import { Painter } from "../painter";
import { Tokens } from "../tokens";

const LINGER = 1.5; // s that the bot's last frame stays
const GRACE = 0.4; // s after the end in which a late press does not start a new dream

defineFigure<{ dream: DreamConfig; engine: EngineConfig }>("dream", async (root, config) => {
  const { scene, fps, starts, statuses, taps, programs } = config.dream;
  // The dream needs nothing of the engine, so it carries on if that is missing.
  const withheld = () => null;
  const [dream, engine] = await Promise.all([
    Dream.load(config.dream),
    loadEngine(config.engine).catch(withheld),
  ]);
  const painter = new Painter(stage("The dream. Touch it, or press a key, to play"), scene);
  const tokens = new Tokens(dream);
  const status = element("span", { className: "status" });
  let [course, lingered, restarting, botPlays] = [-1, 0, true, !!programs.bot];
  let held: number[] = [];

  function personsLevels(): Float32Array {
    const before = held;
    held = keys.take();
    return dream.press(taps ? held.map((down, key) => Number(down && !before[key])) : held);
  }

  const clock = new Clock(painter.canvas, fps, async (steps) => {
    if (dream.status) lingered += steps / fps / clock.speed;
    if (restarting || (botPlays && lingered > LINGER)) {
      [course, lingered, restarting, held] = [(course + 1) % starts.length, 0, false, []];
      dream.begin(course);
      engine?.begin(course);
      tokens.show();
    }
    for (let step = 0; step < steps && !dream.status; step++) {
      const levels = (botPlays && dream.advice()) || personsLevels();
      await dream.step(levels);
      engine?.step(levels);
      tokens.show();
    }
    const real = engine && dream.picture(engine.frame());
    const ghosts = real ? [{ frame: real, opacity: 0.3, tint: "#0072b2" }] : [];
    painter.paint(dream.picture(dream.frame), ghosts);
    const ending = `${statuses[dream.status]} at frame ${dream.age}`;
    const again = botPlays ? "" : ". Press to dream again";
    const player = botPlays ? "The bot is playing. Press to take over" : "You are playing";
    status.textContent = dream.status ? `${botPlays ? "Bot" : "You"}: ${ending}${again}` : player;
    root.dataset.frame = String(dream.age);
  });

  function restart(): void {
    restarting = true;
    clock.repaint();
  }
  function handOver(toBot: boolean): void {
    botPlays = toBot;
    bot.ariaPressed = String(toBot);
    clock.play(true);
  }
  const keys = new Keys(root, painter.canvas, config.dream.keys, () => {
    if (lingered > GRACE) restart();
    handOver(false);
  });
  const bot = button("Bot ", () => handOver(!botPlays));
  bot.ariaPressed = String(botPlays);
  if (programs.bot) {
    bot.append(element("kbd", {}, "B"));
    keys.buttons.append(bot);
    root.addEventListener("keydown", ({ key, repeat, ctrlKey, metaKey, defaultPrevented }) => {
      const taken = repeat || ctrlKey || metaKey || defaultPrevented;
      if (key.toLowerCase() === "b" && !taken) handOver(!botPlays);
    });
  } else clock.play(false);
  keys.buttons.append(button("Restart", restart));
  const heat = slider("Temperature", { low: 0, high: 4, value: 0, step: 0.1 }, (value) => {
    dream.temperature = value;
  });
  const controls = [keys.buttons, row(status), row(...clock.controls([0.25, 0.5, 1]), heat)];
  const beside = element("div", {}, ...controls, tokens.root);
  root.append(element("div", { className: "dream" }, painter.canvas, beside));
  painter.canvas.focus({ preventScroll: true });
});
