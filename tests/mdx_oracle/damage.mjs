// Edits of the sort that break MDX. They land anywhere, code included, so some pages still compile.

/** @typedef {(bound: number) => number} Random Gives a whole number below `bound`. */
/** @typedef {(text: string, random: Random) => string} Damage */

/** @type {(seed: number) => Random} */
export function seeded(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

/**
 * Replaces one match of `pattern` below the frontmatter. In a replacement, `$&` is the match.
 * @type {(pattern: RegExp, ...replacements: string[]) => Damage}
 */
function replacing(pattern, ...replacements) {
  return (text, random) => {
    const body = /^---\r?\n.*?\n---/s.exec(text)?.[0].length ?? 0;
    const matches = [...text.matchAll(pattern)].filter((match) => match.index > body);
    if (matches.length === 0) return text;
    const one = new RegExp(pattern.source, "my");
    one.lastIndex = matches[random(matches.length)].index;
    return text.replace(one, replacements[random(replacements.length)]);
  };
}

/** @type {(...words: string[]) => Damage} */
const inserting = (...words) => replacing(/(?<=\S) (?=\S)/g, ...words.map((word) => ` ${word} `));
/** @type {(...blocks: string[]) => Damage} */
const adding = (...blocks) => replacing(/\n\n/g, ...blocks.map((block) => `\n\n${block}\n\n`));

/** @type {Record<string, Damage>} */
const DAMAGES = {
  comparison: inserting("<2.1", "<=5", "a<b", "<-", "<1ms", "(<50%)", "<3", "<<", "< 5", "x<y>z", "<>"),
  placeholder: inserting("<hook name>", "<your-token>", "List<String>", "<名稱>", "<path/to/file>", "Map<K, V>"),
  void: inserting("<br>", "<hr>", '<img src="a.png">', "</br>", "<br/>"),
  autolink: inserting("<https://example.com/a>", "<me@example.com>"),
  comment: inserting("<!-- later -->", "{/* later */}", "{/* later"),
  expression: inserting(
    ...["{a: b c}", '{"a": 1}', "{{ user.name }}", "{% if a %}", "{user id}", "{", "{a,b}", "{id}", "{...}"],
    ...["{1..5}", "{a|b}", "{#id}", "{{a}}", "{10px}", "{it's}", "{default}", "{a，b}", "{/path}", "}"],
  ),
  block: adding(
    ...["<Warning>\nBack up first.", "</Note>", "<Tip>One\n\ntwo</Tip>", "<Note>Text\n</Note>", "<!--\nlater\n-->"],
    ...["<Note>\n- a\n  </Note>", "<Note>\nText.</Note>", "import the data first.", '{\n  "a": 1\n}', "<div>"],
  ),
  "closing tag removed": replacing(/<\/[A-Za-z][\w.]*>/g, ""),
  "opening tag removed": replacing(/<[A-Za-z][\w.]*( [^<>\n]*[^/<>\n])?>/g, ""),
  "closing tag misspelt": replacing(/(<\/[A-Za-z]\w*)>/g, "$1s>", "$1"),
  "closing tag moved": replacing(/\n+ *(<\/[A-Za-z]\w*>)/g, " $1", "\n      $1", "\n$1"),
  "slash removed": replacing(/\/>/g, ">"),
  "quote removed": replacing(/="([^"\n]*)"/g, "=$1", '="$1', '=$1"', "=“$1”"),
  "brace removed": replacing(/[{}]/g, ""),
  "backticks removed": replacing(/`([^`\n]*[<{][^`\n]*)`/g, "$1"),
  "fence removed": replacing(/^ *```.*\n/gm, ""),
  "blank line removed": replacing(/\n\n/g, "\n", " "),
};

/** @type {(text: string, random: Random) => { kind: string, text: string }} */
export function damage(text, random) {
  const kinds = Object.keys(DAMAGES);
  for (let tries = 0; tries < 50; tries += 1) {
    const kind = kinds[random(kinds.length)];
    const damaged = DAMAGES[kind](text, random);
    if (damaged !== text) return { kind, text: damaged };
  }
  return { kind: "comparison", text: `${text}\n\nUnder <2.1.\n` };
}
