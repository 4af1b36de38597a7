// A tab in the background draws about once a second, which slows every click and can stall a screenshot.
// One that is being cast draws at full rate, so a tab that an agent is using is cast to nobody.

import { ignore } from './grants.js';

/** How long after an agent's last request a tab goes back to saving power, in milliseconds. */
const idleTime = 15_000;

export class Drawing {
  /** @type {'nobody' | 'extension' | 'seawall'} */
  castBy = 'nobody';
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #fullSize = false;

  /** @param {number} tabId */
  constructor(tabId) {
    this.tabId = tabId;
  }

  /**
   * Call it before a request is passed on to the tab.
   * @param {string} method
   */
  prepareFor(method) {
    if (method === 'Page.startScreencast') {
      this.stop();
      this.castBy = 'seawall';
    } else if (method === 'Page.stopScreencast') {
      this.castBy = 'nobody';
    } else if (method === 'Page.captureScreenshot') {
      // A capture resizes the tab to its clip. A long one would be scaled down to nothing, and then never drawn.
      if (!this.#fullSize) this.stop();
      this.#start(true);
    } else if (/^(DOMSnapshot\.|Input\.|Page\.(navigate|reload))/.test(method)) {
      this.#start(false);
    }
  }

  /** @param {boolean} fullSize for a cast that is not running yet */
  #start(fullSize) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.stop(), idleTime);
    if (this.castBy !== 'nobody') return;
    this.castBy = 'extension';
    this.#fullSize = fullSize;
    const size = fullSize ? {} : { maxWidth: 16, maxHeight: 16 };
    chrome.debugger.sendCommand({ tabId: this.tabId }, 'Page.startScreencast', { format: 'jpeg', quality: 1, ...size }).catch(() => {
      if (this.castBy === 'extension') this.castBy = 'nobody'; // the tab was between two pages; the next request tries again
    });
  }

  stop() {
    clearTimeout(this.#timer);
    if (this.castBy !== 'extension') return;
    this.castBy = 'nobody';
    chrome.debugger.sendCommand({ tabId: this.tabId }, 'Page.stopScreencast').catch(ignore);
  }
}
