/** The page's language, from the same gettext catalogues as the templates. */

export const language = document.documentElement.lang;

/** @type {Map<string, string>} */
const strings = new Map(
  language === "en" ? [] : Object.entries(await (await fetch(`/strings/${language}.json`)).json()),
);

/**
 * Translate a message, and fill in its `%(name)s` places.
 * @param {string} message
 * @param {Record<string, string | number>} [values]
 */
export function _(message, values = {}) {
  return (strings.get(message) ?? message).replace(/%\((\w+)\)s/g, (_place, name) => String(values[name]));
}
