// One seawall session's view of the browser: a CDP endpoint that has only that session's tabs.

import { Cookies } from './cookies.js';
import { Drawing } from './drawing.js';
import { grant, grants, group, ignore, revoke } from './grants.js';
import { restrictSockets } from './sockets.js';

/** The requests that are passed on to a tab. None of them reaches another tab, or changes cookies, storage or settings. */
const relayed = new RegExp('^(' + [
  '(DOM|DOMSnapshot|Debugger|Emulation|Fetch|Input|Performance|Runtime)\\.\\w+',
  'Network\\.(enable|configureDurableMessages|getRequestPostData|getResponseBody|setBypassServiceWorker|setUserAgentOverride|streamResourceContent)',
  'Page\\.(?!setDownloadBehavior|deleteCookie)\\w+',
  'Storage\\.(getStorageKeyForFrame|trackIndexedDBForStorageKey)',
  'Target\\.(setAutoAttach|detachFromTarget)',
].join('|') + ')$');

/** How long after an agent's input a new window counts as the agent's doing, in milliseconds. */
const popupTime = 10_000;

/**
 * @typedef {object} AttachedTab
 * @property {string} targetId
 * @property {Drawing} drawing
 * @property {number} lastInput when the agent last acted in it
 * @property {Promise<void>} [popup] pending while a window that it opened has yet to be attached
 * @property {() => void} [popupAttached]
 */

export class Session {
  /** @type {Map<number, AttachedTab>} */
  tabs = new Map();
  /** @type {Map<string, number>} the tab of each CDP session, those of frames and workers included */
  #tabOf = new Map();
  /** @type {SocketRule[]} */
  #rules = [];
  #cookies = new Cookies();
  #open = true;

  /**
   * @param {string} agent the id of the seawall process
   * @param {string} name stays the same when the session reconnects
   * @param {(message: string) => void} send
   */
  constructor(agent, name, send) {
    this.agent = agent;
    this.name = name;
    /** @param {object} message */
    this.send = (message) => this.#open && send(JSON.stringify(message));
  }

  /**
   * Answers a request. One for a tab is passed on before anything is awaited, so that requests keep their order.
   * @param {CdpRequest} request
   */
  async handle(request) {
    const { id, method, params, sessionId } = request;
    try {
      if (!sessionId) {
        this.send({ id, result: (await this.#answerForBrowser(request)) ?? {} });
        return;
      }
      const tabId = this.#tabOf.get(sessionId) ?? -1;
      const tab = this.tabs.get(tabId);
      if (!tab || !relayed.test(method)) throw new Error('the extension does not allow it');
      if (/^(Input\.|Page\.navigate)/.test(method)) tab.lastInput = Date.now();
      tab.drawing.prepareFor(method);
      const target = sessionId === `tab${tabId}` ? { tabId } : { tabId, sessionId };
      const result = method === 'Page.bringToFront' ? {} : await chrome.debugger.sendCommand(target, method, params);
      if (tab.popup) await tab.popup;
      this.send({ id, result });
    } catch (error) {
      this.send({ id, error: { message: /** @type {Error} */ (error).message } });
    }
  }

  /**
   * Stands in for the browser's own target, which an extension cannot reach.
   * @param {CdpRequest} request
   * @returns {Promise<object | void>}
   */
  async #answerForBrowser({ method, params = {} }) {
    const tabId = [...this.tabs].find(([id, tab]) => tab.targetId === params.targetId || `tab${id}` === params.sessionId)?.[0];
    switch (method) {
      case 'Browser.getVersion':
        return { userAgent: navigator.userAgent };
      case 'Target.setAutoAttach':
        for (const waiting of [...grants.values()].filter(({ agent, session }) => agent === this.agent && [this.name, ''].includes(session))) {
          await this.attach(waiting.tabId, waiting.shared).catch(ignore);
        }
        return;
      case 'Target.createTarget':
        return { targetId: await this.attach(await openTab(), false) };
      case 'Target.closeTarget':
        return tabId === undefined ? undefined : chrome.tabs.remove(tabId);
      case 'Target.detachFromTarget':
        return tabId === undefined ? undefined : this.release(tabId);
      case 'Seawall.getCookies':
        return { cookies: await this.#cookies.of(params.sites ?? []) };
      case 'Seawall.setSocketRules':
        this.#rules = params.rules ?? [];
        return this.#restrictSockets();
    }
    throw new Error('an extension cannot do it');
  }

  #restrictSockets() {
    return restrictSockets(this, this.#rules, [...this.tabs.keys()]);
  }

  /**
   * Gives the session a tab.
   * @param {number} tabId
   * @param {boolean} shared
   * @param {{openerId?: string, url: string}} [popup] for a window that one of its tabs opened
   * @returns {Promise<string>} the tab's target id
   */
  async attach(tabId, shared, popup) {
    const own = { tabId, agent: this.agent, session: this.name, shared };
    grant(own);
    try {
      const [, targets] = await Promise.all([chrome.debugger.attach({ tabId }, '1.3'), chrome.debugger.getTargets()]);
      const target = targets.find((target) => target.tabId === tabId);
      if (!target || !this.#open || grants.get(tabId) !== own) throw new Error('the tab is gone');
      this.tabs.set(tabId, { targetId: target.id, drawing: new Drawing(tabId), lastInput: popup ? Date.now() : 0 });
      this.#tabOf.set(`tab${tabId}`, tabId);
      await this.#restrictSockets();
      const targetInfo = { targetId: target.id, type: 'page', url: target.url || 'about:blank', ...popup };
      this.send({ method: 'Target.attachedToTarget', params: { sessionId: `tab${tabId}`, targetInfo } });
      if (!shared) await group(own).catch(ignore); // a popup window has no groups
      return target.id;
    } catch (error) {
      this.release(tabId);
      throw error;
    }
  }

  /**
   * Ends the session's access to a tab.
   * @param {number} tabId
   */
  release(tabId) {
    revoke(tabId);
    this.#detach(tabId);
  }

  /** @param {number} tabId */
  #detach(tabId) {
    this.tabs.get(tabId)?.popupAttached?.();
    this.tabs.get(tabId)?.drawing.stop();
    this.tabs.delete(tabId);
    for (const [sessionId, owner] of this.#tabOf) if (owner === tabId) this.#tabOf.delete(sessionId);
    chrome.debugger.detach({ tabId }).catch(ignore);
    this.#restrictSockets().catch(ignore);
    this.send({ method: 'Target.detachedFromTarget', params: { sessionId: `tab${tabId}` } });
  }

  /** @param {boolean} mayReturn whether only the connection was lost, so that the tabs wait for the session */
  close(mayReturn) {
    this.#open = false;
    this.#cookies.close();
    for (const tabId of [...this.tabs.keys()]) {
      if (mayReturn) this.#detach(tabId);
      else this.release(tabId);
    }
  }

  /**
   * Passes on an event of one of the session's tabs.
   * @param {number} tabId
   * @param {string | undefined} sessionId set for a frame or a worker
   * @param {string} method
   * @param {{sessionId?: string, disposition?: string}} params
   */
  relay(tabId, sessionId, method, params) {
    if (method.startsWith('Page.screencast') && this.tabs.get(tabId)?.drawing.castBy !== 'seawall') return;
    if (method === 'Target.attachedToTarget') this.#tabOf.set(params.sessionId ?? '', tabId);
    if (method === 'Target.detachedFromTarget') this.#tabOf.delete(params.sessionId ?? '');
    if (method === 'Page.windowOpen' || (method === 'Page.frameRequestedNavigation' && params.disposition?.startsWith('new'))) this.#expectPopup(tabId);
    this.send({ method, params, sessionId: sessionId ?? `tab${tabId}` });
  }

  /**
   * Holds back a tab's replies for a moment, so that the result of a click can name the popup that it opened.
   * @param {number} tabId
   */
  #expectPopup(tabId) {
    const tab = this.tabs.get(tabId);
    if (!tab || tab.popup) return;
    tab.popup = new Promise((resolve) => {
      tab.popupAttached = () => resolve(undefined);
      setTimeout(resolve, 1000); // the browser may have blocked it
    }).then(() => { tab.popup = undefined; });
  }

  /**
   * Takes a window that one of the session's tabs opened, unless it was the person who opened it.
   * @param {chrome.webNavigation.WebNavigationSourceCallbackDetails} created
   * @returns {Promise<boolean>} whether it was taken
   */
  async takePopup({ sourceTabId, tabId, url }) {
    const opener = this.tabs.get(sourceTabId);
    try {
      if (!opener || Date.now() - opener.lastInput > popupTime) return false;
      await this.attach(tabId, false, { openerId: opener.targetId, url });
      return true;
    } catch {
      return false; // it has closed already
    } finally {
      opener?.popupAttached?.();
    }
  }
}

/** @returns {Promise<number>} the id of a new blank tab, which does not have the focus */
async function openTab() {
  const [window] = await chrome.windows.getAll({ windowTypes: ['normal'] });
  const tab = window
    ? await chrome.tabs.create({ url: 'about:blank', active: false })
    : (await chrome.windows.create({ url: 'about:blank', focused: false }))?.tabs?.[0];
  return tab?.id ?? -1;
}
