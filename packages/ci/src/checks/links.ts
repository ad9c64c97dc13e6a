import { readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { unescape } from 'node:querystring';
import GithubSlugger from 'github-slugger';
import { marked, type Token } from 'marked';

interface Page {
  links: string[];
  anchors: Set<string>;
}

/** Other sites, and the repository's own pages on GitHub, which the status check covers. */
const ELSEWHERE = /^([a-z][a-z+]*:|\/\/|\.\.\/\.\.\/actions\/)/i;

function plainText(token: Token): string {
  if ('tokens' in token && token.tokens) return token.tokens.map(plainText).join('');
  return 'text' in token ? (token.text as string) : '';
}

function readPage(markdown: string): Page {
  const page: Page = { links: [], anchors: new Set() };
  const slugger = new GithubSlugger();
  void marked.walkTokens(marked.lexer(markdown), (token) => {
    if (token.type === 'link' || token.type === 'image') page.links.push(token.href as string);
    if (token.type === 'heading') page.anchors.add(slugger.slug(plainText(token)));
  });
  return page;
}

export function withFolders(files: readonly string[]): Set<string> {
  const paths = new Set(files);
  for (const path of paths) paths.add(posix.dirname(path));
  return paths;
}

/** Each link from a Markdown file into the repository leads to a real path and heading, spelt in the same case. */
export async function checkLinks(root: string, files: readonly string[]): Promise<string[]> {
  const paths = withFolders(files);
  const pages = new Map<string, Page>();
  for (const file of files.filter((name) => name.endsWith('.md'))) {
    pages.set(file, readPage(await readFile(join(root, file), 'utf8')));
  }
  const problems: string[] = [];
  for (const [file, { links }] of pages) {
    for (const link of links.filter((href) => !ELSEWHERE.test(href))) {
      const [path, anchor] = link.split('#').map((part) => unescape(part));
      const from = path.startsWith('/') ? '.' : posix.dirname(file);
      const target = path === '' ? file : posix.join(from, path).replace(/\/$/, '');
      if (!paths.has(target)) problems.push(`${file} links to ${link}, but the repository has no ${target}.`);
      else if (anchor && pages.get(target)?.anchors.has(anchor) === false) {
        problems.push(`${file} links to ${link}, but ${target} has no such heading.`);
      }
    }
  }
  return problems;
}
