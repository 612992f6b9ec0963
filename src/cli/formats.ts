import type { Report } from '../report/report.js';
import type { TextStyle } from '../report/terminal.js';

type Renderer = (report: Report, style: TextStyle) => Promise<string>;

/** What `--format` offers. Each is imported only when it is asked for. */
export const FORMATS = {
  text: async (report, style) => (await import('../report/text.js')).renderText(report, style),
  markdown: async (report) => (await import('../report/markdown.js')).renderMarkdown(report),
  github: async (report) => (await import('../report/github.js')).renderGithub(report),
  json: async (report) => (await import('../report/json.js')).renderJson(report),
  junit: async (report) => (await import('../report/junit.js')).renderJunit(report),
  sarif: async (report) => (await import('../report/sarif.js')).renderSarif(report),
  html: async (report) => (await import('../report/html/render.js')).renderHtml(report),
} satisfies Record<string, Renderer>;

export type Format = keyof typeof FORMATS;
