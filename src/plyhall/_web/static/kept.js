/** What the browser keeps for a page. A browser may refuse to, and the page then does without. */

/**
 * @param {"localStorage" | "sessionStorage"} where
 * @param {string} name
 */
function kept(where, name) {
  const key = `plyhall-${name}`;
  return {
    get() {
      try {
        return JSON.parse(window[where].getItem(key) ?? "null");
      } catch {
        return null;
      }
    },
    /** @param {unknown} value */
    set(value) {
      try {
        window[where].removeItem(key);
        window[where].setItem(key, JSON.stringify(value));
      } catch {
        // It is full, or forbidden.
      }
    },
  };
}

/** @param {string} name */
export const keptInTab = (name) => kept("sessionStorage", name);

/** @param {string} name */
export const keptInBrowser = (name) => kept("localStorage", name);
