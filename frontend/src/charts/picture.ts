// Saves a chart as a PNG, with its title, its key and the ground that it stands on.

const MARGIN = 16;
const SHARPNESS = 2;

export async function savePicture(figure: HTMLElement, name: string): Promise<void> {
  const [width, height] = [figure.offsetWidth + 2 * MARGIN, figure.offsetHeight + 2 * MARGIN];
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  const style = document.createElement("style");
  style.textContent = rules.flatMap((rule) => (rule instanceof CSSStyleRule ? rule.cssText : [])).join("");
  const copy = document.createElement("div");
  copy.className = "picture";
  copy.style.padding = `${MARGIN}px`;
  copy.style.height = `${height}px`;
  copy.style.colorScheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  copy.append(style, figure.cloneNode(true));

  const inside = `<foreignObject width="100%" height="100%">${new XMLSerializer().serializeToString(copy)}</foreignObject>`;
  const drawing = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${inside}</svg>`;
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(drawing)}`;
  await image.decode();

  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [width * SHARPNESS, height * SHARPNESS];
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download: `${name}.png` }).click();
}
