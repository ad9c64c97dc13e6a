import { htmlEscape } from 'escape-goat';

export interface JobFacts {
  name: string;
  layers?: string;
  runner?: string;
  id?: string;
  pullRequest?: number;
  commit?: string;
  /** The run's page on the CI service. */
  url?: string;
}

export const REPORT_FILES = { page: 'index.html', log: 'script.log', junit: 'junit.xml' } as const;

/** A page that says which job this is and leads to its logs. Whatever it is given stays text. */
export function jobPage({ name, layers, runner, id, pullRequest, commit, url }: JobFacts): string {
  const facts = { Layers: layers, Runner: runner, Run: id, 'Pull request': pullRequest, Commit: commit };
  const links = { Log: REPORT_FILES.log, JUnit: REPORT_FILES.junit, ...(url?.startsWith('https://') && { Run: url }) };
  const lines = [
    '<!doctype html>',
    '<html lang="en">',
    '<meta charset="utf-8">',
    htmlEscape`<title>${name}</title>`,
    htmlEscape`<h1>${name}</h1>`,
    '<dl>',
    ...Object.entries(facts).flatMap(([term, value]) => (value ? htmlEscape`<dt>${term}</dt><dd>${value}</dd>` : [])),
    '</dl>',
    '<ul>',
    ...Object.entries(links).map(([text, href]) => htmlEscape`<li><a href="${href}">${text}</a></li>`),
    '</ul>',
    '</html>',
  ];
  return `${lines.join('\n')}\n`;
}
