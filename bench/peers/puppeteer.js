// Usage: node puppeteer.js CHROME TABS URL
// Crawls a site in reused tabs, waiting for network idle on each page.
import puppeteer from 'puppeteer-core';
import { launchOptions, noImages, read, viewport } from './chrome.js';

const [chrome, tabs, start] = process.argv.slice(2);
const browser = await puppeteer.launch({ ...launchOptions(chrome, noImages), defaultViewport: viewport });
const queue = [start];
const seen = new Set(queue);
let busy = 0;

async function work() {
  const page = await browser.newPage();
  while (queue.length || busy) {
    if (!queue.length) {
      await new Promise((resolve) => setTimeout(resolve, 10));
      continue;
    }
    busy++;
    await page.goto(queue.shift(), { waitUntil: 'networkidle0', timeout: 120_000 });
    for (const link of await read(page)) {
      if (!seen.has(link)) queue.push(link);
      seen.add(link);
    }
    busy--;
  }
}

await Promise.all(Array.from({ length: Number(tabs) }, work));
await browser.close();
