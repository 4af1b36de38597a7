/**
 * Gives a row of boxes that unlocks one by one a second to do so.
 * @this {HTMLInputElement}
 */
async function awaitEnabled() {
  for (let i = 0; i < 50 && (this.disabled || this.readOnly); i++) await new Promise((next) => setTimeout(next, 20));
}
