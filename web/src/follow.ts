/** On the page of an unfinished run: swaps in the parts that have changed, until it finishes. */
import { fetchText } from "./fetch";

const EVERY = 2000; // ms

const main = document.querySelector("main") as HTMLElement;
const sources = new WeakMap<Element, string>();

async function follow(): Promise<void> {
  const html = await fetchText(location.href);
  const latest = new DOMParser().parseFromString(html, "text/html").querySelector("main");
  if (!latest) return;
  if (latest.children.length !== main.children.length) return location.reload();
  let waiting = latest.hasAttribute("data-unfinished");
  [...latest.children].forEach((part, place) => {
    const [shown, source] = [main.children[place], part.outerHTML];
    if (sources.get(shown) === source) return;
    // A figure that the reader is using stays as it is until they leave it.
    if (shown.matches("figure:focus-within")) waiting = true;
    else {
      sources.set(part, source);
      shown.replaceWith(part);
    }
  });
  if (waiting) setTimeout(follow, EVERY);
  else main.removeAttribute("data-unfinished");
}

setTimeout(follow, EVERY);
