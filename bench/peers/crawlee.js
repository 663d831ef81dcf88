// Usage: node crawlee.js CHROME TABS URL
// Crawls a site with Crawlee at a fixed concurrency, waiting for network idle on each page.
import { Configuration, log, PuppeteerCrawler } from '@crawlee/puppeteer';
import puppeteer from 'puppeteer-core';
import { launchOptions, noImages, read, viewport } from './chrome.js';

const [chrome, count, start] = process.argv.slice(2);
const tabs = Number(count);
const seen = new Set([start]);
log.setLevel(log.LEVELS.OFF);

const crawler = new PuppeteerCrawler(
  {
    launchContext: { launcher: puppeteer, launchOptions: { ...launchOptions(chrome, noImages), defaultViewport: viewport } },
    browserPoolOptions: { useFingerprints: false, maxOpenPagesPerBrowser: tabs, retireBrowserAfterPageCount: 1e6 },
    minConcurrency: tabs,
    maxConcurrency: tabs,
    useSessionPool: false,
    persistCookiesPerSession: false,
    preNavigationHooks: [(_, options) => void (options.waitUntil = 'networkidle0')],
    async requestHandler({ page, addRequests }) {
      const links = (await read(page)).filter((link) => !seen.has(link) && seen.add(link));
      await addRequests(links);
    },
  },
  new Configuration({ persistStorage: false, availableMemoryRatio: 0.9 }),
);
await crawler.run([start]);
