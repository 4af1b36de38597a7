// To list one site's cookies the browser goes through all of the person's, which takes longer than the rest of a read.
// So a site's are listed once, and then kept up to date from the browser's reports of changes.

/** @typedef {Map<string, chrome.cookies.Cookie>} Jar */

/** @param {chrome.cookies.Cookie} cookie */
const keyOf = ({ name, domain, path, partitionKey }) => JSON.stringify([name, domain, path, partitionKey]);

/** @param {string} domain */
const list = async (domain) => new Map((await chrome.cookies.getAll({ domain, partitionKey: {} })).map((cookie) => [keyOf(cookie), cookie]));

export class Cookies {
  /** @type {Map<string, Promise<Jar>>} by site */
  #jars = new Map();

  constructor() {
    chrome.cookies.onChanged.addListener(this.#apply);
  }

  close() {
    chrome.cookies.onChanged.removeListener(this.#apply);
  }

  /** @param {chrome.cookies.CookieChangeInfo} change */
  #apply = ({ cookie, removed }) => {
    for (const [site, jar] of this.#jars) {
      if (!`.${cookie.domain}`.endsWith(`.${site}`)) continue;
      jar.then((cookies) => (removed ? cookies.delete(keyOf(cookie)) : cookies.set(keyOf(cookie), cookie)), () => {});
    }
  };

  /**
   * Returns the cookies of some sites, and stops following any others.
   * @param {string[]} sites
   */
  async of(sites) {
    try {
      // This is quick, and is answered after the changes so far have been reported. It fails without access to all sites.
      await chrome.cookies.get({ url: 'https://seawall.invalid/', name: '' });
      this.#jars = new Map(sites.map((site) => [site, this.#jars.get(site) ?? list(site)]));
      const jars = await Promise.all(this.#jars.values());
      return jars.flatMap((jar) => [...jar.values()]).filter(({ expirationDate = Infinity }) => expirationDate * 1000 > Date.now());
    } catch (error) {
      this.#jars.clear(); // changes may go unreported
      throw error;
    }
  }
}
