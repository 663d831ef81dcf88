// Usage: node screenshot.js CHROME URL FILE
// Loads one page until the network is idle, and takes a screenshot.
import puppeteer from 'puppeteer-core';
import { launchOptions, read, viewport } from './chrome.js';

const [chrome, url, path] = process.argv.slice(2);
const browser = await puppeteer.launch({ ...launchOptions(chrome), defaultViewport: viewport });
const [page] = await browser.pages();
// A file asks nothing of the network, so there is no idleness to wait for.
await page.goto(url, { waitUntil: url.startsWith('file:') ? 'load' : 'networkidle0', timeout: 120_000 });
await page.screenshot({ path });
await read(page);
await browser.close();
