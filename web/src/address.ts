/** Keeps a figure's controls in the page's address, and offers the code that embeds it. */

type Control = HTMLInputElement | HTMLSelectElement;

export function keepInAddress(figure: HTMLElement): void {
  const saved = new URLSearchParams(location.search);
  for (const control of figure.querySelectorAll<Control>("input:not([type=file]), select")) {
    const label = labelOf(control);
    const name = isRadio(control) ? control.name : label;
    if (!name) continue;
    const key = `${figure.id}.${name.toLowerCase().replaceAll(/\W+/g, "-")}`;
    const value = saved.get(key);
    if (value !== null) restore(control, value, label);
    control.addEventListener("change", () => {
      const address = new URL(location.href);
      address.searchParams.set(key, stateOf(control, label));
      history.replaceState(null, "", address);
    });
  }
}

export function offerEmbedding(figure: HTMLElement): void {
  const link = figure.querySelector<HTMLAnchorElement>("a.embed");
  if (!link) return;
  const code = document.createElement("input");
  Object.assign(code, { className: "embed-code", readOnly: true, ariaLabel: "Embed code" });
  link.onclick = (event) => {
    event.preventDefault();
    if (code.isConnected) return code.remove();
    const src = new URL(link.href);
    for (const [key, value] of new URLSearchParams(location.search)) {
      if (key.startsWith(`${figure.id}.`)) src.searchParams.set(key, value);
    }
    const frame = { src, width: "100%", height: figure.offsetHeight + 60, title: document.title };
    code.value = Object.assign(document.createElement("iframe"), frame).outerHTML;
    link.after(code);
    code.select();
  };
}

/** The first words in its label, which leaves out a slider's value and a menu's options. */
function labelOf(control: Control): string {
  const parts = [...(control.labels?.[0]?.childNodes ?? [])].filter((node) => node !== control);
  return parts.map((node) => node.textContent?.trim()).find(Boolean) ?? control.ariaLabel ?? "";
}

function isRadio(control: Control): boolean {
  return control.type === "radio";
}

function stateOf(control: Control, label: string): string {
  if (control.type === "checkbox") return (control as HTMLInputElement).checked ? "on" : "off";
  return isRadio(control) ? label : control.value;
}

function restore(control: Control, state: string, label: string): void {
  if (isRadio(control) && state !== label) return;
  if (control instanceof HTMLSelectElement) {
    if (![...control.options].some((option) => option.value === state)) return;
    control.value = state;
  } else if (control.type === "checkbox" || isRadio(control)) control.checked = state !== "off";
  else control.value = state;
  control.dispatchEvent(new Event("input"));
}
