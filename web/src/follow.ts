/** On the page of an unfinished run: swaps in the parts that have changed, until it finishes. */
import { fetchText } from "./fetch";

const EVERY = 2000; // ms

const main = document.querySelector("main") as HTMLElement;

function outline(page: Element): string {
  return [...page.children].map((part) => part.tagName + part.id).join();
}

/** What a part says, or for a live one, what it was built from. */
function fingerprint(part: Element): string {
  return part.querySelector<HTMLElement>(".widget")?.dataset.config ?? part.outerHTML;
}

async function follow(): Promise<void> {
  const html = await fetchText(location.href).catch(() => ""); // the server may have stopped
  const latest = new DOMParser().parseFromString(html, "text/html").querySelector("main");
  if (!latest) return;
  // Scripts that are swapped in do not run, so a new kind of figure needs a new page.
  if (outline(latest) !== outline(main)) return location.reload();
  let waiting = latest.hasAttribute("data-unfinished");
  [...latest.children].forEach((part, place) => {
    const shown = main.children[place];
    if (fingerprint(shown) === fingerprint(part)) return;
    // A figure that the reader is using stays as it is until they leave it.
    if (shown.matches("figure:focus-within")) waiting = true;
    else shown.replaceWith(part);
  });
  if (waiting) setTimeout(follow, EVERY);
  else main.removeAttribute("data-unfinished");
}

setTimeout(follow, EVERY);
