/**
 * Returns the page's element with an id.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * Makes an element. Strings among its children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Shows a JPEG, or hides the image if there is none.
 * @param {HTMLImageElement} image
 * @param {string | undefined} jpeg in base64
 */
export function showPicture(image, jpeg) {
  image.hidden = !jpeg;
  if (jpeg) image.src = `data:image/jpeg;base64,${jpeg}`;
  else image.removeAttribute('src');
}
